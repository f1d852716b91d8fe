"""Telling a secret from the placeholder that documentation puts in its place.

Only a warning depends on this. What is stored or shown is masked either way, since a weak password looks the same.
"""

import re

from ingest.redaction import secrets_in

_PREFIX = re.compile(r"\A(?:A[KS]IA|AIza|eyJ|SG\.|ya29\.|hooks\.slack\.com/services/)")
_FILLER = re.compile(r"(?i)x{3,}|\*{3,}|0{8,}|\.{3}|…|\A[<\[{]|[-_]\Z")
_MARKER = re.compile(
    "yours?|here|example|sample|placeholder|dummy|fake|change(?:me)?|replace|insert|paste|redacted|todo"
)
_NOUN = re.compile("my|the|a|api|access|auth|key|token|secret|pass(?:word)?|pwd|value")
_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_LONGEST_WORD = 12
_MOST_DIGITS = 3  # `api03` and `123` belong to a form, and more could be a key.


def holds_secret(text: str) -> bool:
    return not all(map(is_placeholder, secrets_in(text)))


def is_placeholder(value: str) -> bool:
    """`ghp_xxxx`, `sk-...`, `YOUR_API_KEY` and `password`: a mark of one, and nothing beside it that could be a key."""
    if re.fullmatch(r"AKIA\w{9}EXAMPLE|[\w/]{30}EXAMPLEKEY", value):  # Those of AWS's manuals.
        return True
    rest, fillers = _FILLER.subn("-", _PREFIX.sub("", value))
    parts = [part.lower() for part in _PART.findall(rest)]
    marked = fillers or any(map(_MARKER.fullmatch, parts)) or (parts and all(map(_NOUN.fullmatch, parts)))
    scraps = sum(len(part) < 3 and not _NOUN.fullmatch(part) for part in parts)
    wordy = all(len(part) <= _LONGEST_WORD for part in parts) and scraps <= 3
    return bool(marked) and wordy and sum(map(str.isdigit, rest)) <= _MOST_DIGITS
