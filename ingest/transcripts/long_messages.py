"""A message as it is stored: bounded, without secrets, and with the client's marks around pastes as spans."""

from collections.abc import Iterator

from ingest.pasting import Passage
from ingest.redaction import closing_excerpt, excerpt, redact
from ingest.transcripts.blocks import PASTE, as_paste, blocks

_CUT = "\n[… {:,} characters cut …]\n"
_ROOM_FOR_CUT = 40
_MOST_PASSAGES = 20


def shortened(text: str, limit: int) -> str:
    """Still marked, for a message that waits in the reader's state. Shortening it again changes nothing."""
    return "".join(as_paste(each.text) if each.pasted else each.text for each in _fitted(_split(text), limit))


def stored_message(text: str, limit: int) -> tuple[str, list[tuple[int, int]]]:
    """The text, and the spans of it that were pasted."""
    whole, spans = "", []
    for each in _fitted(_split(text), limit):
        if each.pasted:
            spans.append((len(whole), len(whole) + len(each.text)))
        whole += each.text
    return whole, spans


def _passages(text: str) -> Iterator[Passage]:
    at = 0
    for opening, closing in blocks(text) if PASTE in text else ():
        if opening.name == PASTE and opening.start >= at:
            pasted = text[opening.end : closing.start if closing else None]
            yield Passage(text[at : opening.start], False)
            yield Passage(pasted.removeprefix("\n").removesuffix("\n"), True)
            at = closing.end if closing else len(text)
    yield Passage(text[at:], False)


def _split(text: str) -> list[Passage]:
    parts = [each for each in _passages(text) if each.text]
    if len(parts) <= _MOST_PASSAGES:
        return parts
    edge = _MOST_PASSAGES // 2 - 1
    return [*parts[:edge], Passage("".join(each.text for each in parts[edge:-edge]), True), *parts[-edge:]]


def _fitted(parts: list[Passage], limit: int) -> list[Passage]:
    """Short passages stay whole, and the long ones share what is left."""
    fitted = list(parts)
    for done, index in enumerate(sorted(range(len(parts)), key=lambda index: len(parts[index].text))):
        text = _both_ends(parts[index].text, limit // (len(parts) - done))
        fitted[index], limit = Passage(text, parts[index].pasted), limit - len(text)
    return fitted


def _both_ends(text: str, limit: int) -> str:
    """The question often follows the log."""
    if len(text) <= limit and len(text := redact(text)) <= limit:
        return text
    end = (limit - _ROOM_FOR_CUT) // 3
    start = limit - _ROOM_FOR_CUT - end
    return excerpt(text, start) + _CUT.format(len(text) - start - end) + closing_excerpt(text, end)
