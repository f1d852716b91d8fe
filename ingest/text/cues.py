"""Finding the phrasebook's phrases in a message."""

from functools import cache

from ingest.text.phrasebook import OPENINGS, PHRASES
from ingest.text.tokens import split_words

_AS_WRITTEN = {
    **dict.fromkeys(",;:!—–-\n", "."),
    **{word.replace("'", ""): word for word in ("don't", "doesn't", "didn't", "isn't", "can't", "shouldn't")},
}
_UNSPACED = "\u3000"  # From here on come Japanese, Chinese and Korean.


def phrase_cues(text: str) -> set[str]:
    text = text.lower().replace("’", "'").replace("never mind", "nevermind")  # It forbids nothing.
    words = [".", *[_AS_WRITTEN.get(word, word) for word in split_words(text, marks=True)], "."]
    line = f" {' '.join(words)} "
    by_first_word, openings = _spaced_phrases()
    cues = {cue for word in by_first_word.keys() & words for phrase, cue in by_first_word[word] if phrase in line}
    cues.update(_opening(line[2:], openings.get(words[1], [])))
    if not text.isascii() and max(text) >= _UNSPACED:
        cues.update(cue for phrase, cue in _unspaced(opening=False) if phrase in text)
        cues.update(_opening(text, _unspaced(opening=True)))
    return cues


def _opening(text: str, openings: list[tuple[str, str]]) -> list[str]:
    """The cue of the longest: "no problem" is not "no"."""
    matching = sorted((len(phrase), cue) for phrase, cue in openings if text.startswith(phrase))
    return [cue for _, cue in matching[-1:]]


def _entries(table: dict[str, str]) -> list[tuple[str, str]]:
    return [(phrase, cue) for cue, phrases in table.items() for phrase in phrases.split("|")]


@cache
def _spaced_phrases() -> list[dict[str, list[tuple[str, str]]]]:
    """Both tables by first word, so that a message is compared with only a few phrases."""
    indexes: list[dict[str, list[tuple[str, str]]]] = [{}, {}]
    for index, table in zip(indexes, (PHRASES, OPENINGS), strict=True):
        for phrase, cue in _entries(table):
            index.setdefault(phrase.split()[0], []).append((f" {phrase} ", cue))
    return indexes


@cache
def _unspaced(*, opening: bool) -> list[tuple[str, str]]:
    return [entry for entry in _entries(OPENINGS if opening else PHRASES) if entry[0] >= _UNSPACED]
