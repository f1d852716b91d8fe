"""Removing secrets from text. Everything stored from a transcript passes through here."""

from collections.abc import Iterator
from functools import lru_cache

from ingest.secrets import commands, names, sentences, shapes
from ingest.secrets.cues import Cues
from ingest.secrets.rule import Span
from ingest.secrets.values import MASK

__all__ = ["MASK", "closing_excerpt", "excerpt", "redact", "secrets_in"]

# A secret that straddles the end of an excerpt must be seen whole to be recognised.
_MARGIN = 200
_LONGEST_REMEMBERED = 12_500

_RULES = (*shapes.RULES, *names.RULES, *sentences.RULES, *commands.RULES)
_BY_CUE = {cue: [rule for rule in _RULES if cue.startswith(rule.cues)] for each in _RULES for cue in each.cues}
_CUES = Cues(_BY_CUE)


def redact(text: str) -> str:
    if not (spans := _spans(text)):
        return text
    parts, at = [], 0
    for start, end in spans:
        parts += [text[at:start], MASK]
        at = end
    return "".join([*parts, text[at:]])


def secrets_in(text: str) -> list[str]:
    """The values that `redact` masks."""
    return [text[start:end] for start, end in _spans(text)]


def _spans(text: str) -> list[Span]:
    return _remembered(text) if len(text) <= _LONGEST_REMEMBERED else _joined(text)


def _joined(text: str) -> list[Span]:
    joined: list[Span] = []
    for start, end in sorted(_found(text)):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined


# A third of all texts were seen a moment before: a fork's copy, a repeated failure, the new side of an earlier edit.
_remembered = lru_cache(maxsize=1024)(_joined)


def _found(text: str) -> Iterator[Span]:
    start = end = 0
    for at, cue in _CUES.found_in(text):
        for rule in _BY_CUE[cue]:
            if not start < at < end and (span := rule.span_at(text, at)):
                start, end = span
                yield span
    yield from shapes.uncued_keys(text)
    yield from sentences.uncued_passwords(text)


def excerpt(text: str, limit: int) -> str:
    """The start of `text`, without secrets."""
    return redact(text[: limit + _MARGIN])[:limit] if text else ""


def closing_excerpt(text: str, limit: int) -> str:
    """The end of `text`, without secrets."""
    return redact(text[-limit - _MARGIN :])[-limit:] if text else ""
