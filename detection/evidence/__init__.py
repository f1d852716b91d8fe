"""What the miners share: sessions prepared for mining, and the reading of words, commands and paths."""
