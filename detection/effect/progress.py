"""What has been counted for one proposal so far, so that a session which changes is the only one read again."""

from typing import Any

import msgspec

from detection.effect.matching import Matcher
from detection.effect.opportunities import Opportunity
from ingest.guards.matching import Matcher as GuardMatcher


class Counted(msgspec.Struct, array_like=True):
    digested_at: int
    before: list[Opportunity] = []
    after: list[Opportunity] = []


class Progress(msgspec.Struct):
    basis: str  # A checksum of what the matcher was learnt from.
    matcher: Matcher
    sessions: dict[str, Counted] = {}  # Oldest first.

    def encoded(self) -> bytes:
        return msgspec.msgpack.encode(self, enc_hook=_guard_lines)


def decode_progress(data: bytes | memoryview, basis: str) -> Progress | None:
    """None if it was learnt from anything else."""
    try:
        found = msgspec.msgpack.decode(data, type=Progress, dec_hook=_guard_from)
    except msgspec.DecodeError:  # There is none yet, or another version stored it.
        return None
    return found if found.basis == basis else None


def _guard_lines(guard: GuardMatcher) -> list[list[str]]:
    return [[" ".join(each.words) for each in commands] for commands in (guard.banned, guard.allowed)]


def _guard_from(_: type, lines: Any) -> GuardMatcher | None:
    return GuardMatcher(*lines) if lines else None
