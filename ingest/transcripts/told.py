"""Secrets that the user has told the agent. It goes on to use them without the words that gave them away."""

import json
from collections.abc import Iterable

from ingest.redaction import MASK, secrets_in
from ingest.secrets.values import is_password

MOST = 20  # Messages of one transcript whose secrets are followed.
_SHORTEST = 8
_SEARCHED = 8000  # Characters of a message.


def told_by(message: str, needed: str) -> set[bytes]:
    """As JSON spells them. One that is part of `needed`, the session's folder and id, has to stay."""
    telling = (each for each in secrets_in(message[:_SEARCHED]) if len(each) >= _SHORTEST and is_password(each))
    return {json.dumps(each)[1:-1].encode() for each in telling if each not in needed}


def without_told(line: bytes, told: Iterable[bytes]) -> bytes:
    for secret in sorted(told, key=len, reverse=True):
        line = line.replace(secret, MASK.encode())
    return line
