"""Follow-ups: what the user has to ask for after the agent thinks that it has finished."""

import re
from collections import Counter
from collections.abc import Iterator

from detection.evidence.corpus import Corpus, Episode, count_units
from detection.evidence.cues import Cue, index_cues, surprise
from detection.evidence.quotes import telling_sentence, typical_quotes
from detection.patterns import Kind, Pattern, Rule
from ingest.text.lexicon import FAILURE
from ingest.text.sentences import as_order
from ingest.text.terms import BY_PRODUCT_TERMS, VERB_TERMS, term_of, words_of

_SHORT = 12  # Terms. A longer message is a new task.
_SURPRISE = 6


def mine(corpus: Corpus) -> Iterator[Pattern]:
    short = [ask for ask in corpus.asks if len(ask.words) <= _SHORT and not ask.message.pasted and not ask.turn.skills]
    later = [ask for ask in short if _follows_a_change(ask) and not FAILURE.search(ask.message.ask)]
    for cue, episodes in _asked_again(later, corpus):
        yield _follow_up(cue, episodes)


def _follows_a_change(episode: Episode) -> bool:
    earlier = episode.previous
    for _ in range(3):
        if earlier and not _worked(earlier):
            earlier = earlier.previous
    return bool(earlier and _worked(earlier))


def _worked(episode: Episode) -> bool:
    return any(name.startswith(("edit", "delegate ")) for name in episode.features)


def _asked_again(asks: list[Episode], corpus: Corpus) -> Iterator[tuple[Cue, list[Episode]]]:
    """Pairs of words that go together, of which one names a by-product of any change, such as tests or docs."""
    floor = corpus.floor
    counts = Counter(term for ask in asks for term in ask.words)
    scored = [
        (surprise(len(episodes), counts[cue[0]], counts[cue[1]], len(asks)), cue, episodes)
        for cue, episodes in index_cues(asks, max(floor, 2)).items()
        if len(cue) == 2 and BY_PRODUCT_TERMS.intersection(cue) and not corpus.topics.intersection(cue)
    ]
    taken: set[Episode] = set()
    for score, cue, episodes in sorted(scored, key=lambda each: (-count_units(each[2]), -each[0], each[1])):
        fresh = [episode for episode in episodes if episode not in taken]
        sure = (
            score >= _SURPRISE
            or len(episodes) >= len(asks) / 2
            or len(episodes) >= 0.6 * min(counts[term] for term in cue)
        )
        # In "a test that checks it" the verb orders nothing.
        verbs = VERB_TERMS.intersection(cue) - BY_PRODUCT_TERMS
        ordered = (
            not verbs or sum(_is_order(as_order(telling_sentence(each, cue)), cue) for each in fresh) >= len(fresh) / 3
        )
        if sure and ordered and count_units(fresh) >= floor and len(fresh) > len(episodes) / 2:
            taken.update(fresh)
            yield cue, fresh


def _follow_up(cue: Cue, episodes: list[Episode]) -> Pattern:
    said = [(episode, telling_sentence(episode, cue)) for episode in episodes]
    quotes = typical_quotes(said)
    orders = [as_order(quote.text) for quote in quotes]
    order = next((_span(order, cue) for order in orders if _is_order(order, cue)), "")
    subject = min(sorted({_span(text, cue) for _, text in said}), key=lambda span: (not span, len(span.split())))
    if re.match(r"\w+ (?:the|a|an|this|your) ", subject) and _is_order(subject, cue):
        order = order or subject
    named = bool(subject) and len(subject.split()) <= 3
    text = order or f"check for {subject if named else ' and '.join(episodes[0].words[term] for term in cue)}"
    return Pattern(
        Kind.RULE,
        " ".join(cue),
        [episode.occurrence(succeeded=True, corrections=1) for episode in episodes],
        quotes=quotes,
        words=[word.lower() for word in words_of(text).values()],
        rules=[Rule(text, count_units(episodes), follow_up=True, variants=[quote.text for quote in quotes])],
        specificity=0.7 if order else 0.55 if named else 0.2,
    )


def _span(text: str, cue: Cue) -> str:
    """From one word of the cue to the other. The rest of the sentence is about one change."""
    words = text.split()
    places = [next((index for index, word in enumerate(words) if term in words_of(word)), -1) for term in cue]
    return " ".join(words[min(places) : max(places) + 1]).strip(",.?!:;。？") if min(places) >= 0 else ""


def _is_order(text: str, cue: Cue) -> bool:
    """It opens with the cue's verb or, in a language written without spaces, has it last."""
    terms = list(words_of(text))
    verb = term_of(text.partition(" ")[0]) if text[:1].isascii() else "".join(terms[-1:])
    return verb in VERB_TERMS and verb in cue
