"""Reading what people type: the one tokeniser, the one stemmer, and the words that are known."""
