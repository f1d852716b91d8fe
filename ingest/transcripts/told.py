"""Secrets that the user has told the agent. It goes on to use them without the words that gave them away."""

import json
from collections.abc import Iterable

from ingest.redaction import MASK, secrets_in
from ingest.secrets.values import is_password
from ingest.transcripts.messages import message_text
from ingest.transcripts.records import Record

MOST = 20  # Messages of one transcript whose secrets are followed.
_SHORTEST = 8
_SEARCHED = 8000  # Characters of a message.


def told_in(records: Iterable[Record]) -> set[bytes]:
    """As a line of the transcript spells them. One that is part of the session's folder or id has to stay."""
    found = set()
    for record in records:
        if record.type == "user" and record.message and not record.is_meta:
            secrets = secrets_in(message_text(record.message.content)[:_SEARCHED])
            telling = (each for each in secrets if len(each) >= _SHORTEST and is_password(each))
            found |= {json.dumps(each)[1:-1].encode() for each in telling if each not in record.cwd + record.session_id}
    return found


def without_told(line: bytes, told: Iterable[bytes]) -> bytes:
    for secret in sorted(told, key=len, reverse=True):
        line = line.replace(secret, MASK.encode())
    return line
