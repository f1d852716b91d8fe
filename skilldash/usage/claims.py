"""Which setbacks a pattern accounts for."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from django.db import connection

from detection.candidates.catalogue import decode_pattern
from detection.evidence.errors import error_lines
from detection.models import StoredPattern
from detection.patterns import Kind, Pattern
from ingest.models import Session, Setback
from ingest.privacy.loss import among
from ingest.steps import decode_steps

_USUAL = 1 / 6  # About this share of all turns is corrected.
_FEWEST = 3
_FAILURES = f"""
    SELECT b.turn_uuid, b.key, b.session_id, b.at, c.steps, c.output
    FROM ingest_setback b JOIN ingest_call c ON c.key = b.key
    WHERE b.turn_uuid IN (SELECT value FROM json_each(%s))
        AND +b.kind IN ('{Setback.Kind.FAILED}', '{Setback.Kind.MASKED}')
    ORDER BY b.at"""


class Claimed(NamedTuple):
    key: int
    session_id: str
    at: int


class Claim(NamedTuple):
    revision: str  # Of the pattern.
    merged_into: str
    setbacks: list[Claimed]


class _Failure(NamedTuple):
    setback: Claimed
    steps: str
    output: str


_known: dict[str, Claim] = {}


def claims_of(revisions: Mapping[str, str]) -> dict[str, Claim]:
    """By the pattern's id. Each is kept until its pattern changes, as working all out takes half a second."""
    global _known
    claims = {id: claim for id, claim in _known.items() if revisions.get(id) == claim.revision}
    if missing := revisions.keys() - claims.keys():
        settled = not Session.objects.filter(stale=True).exists()  # Otherwise some setbacks are still to be stored.
        _known, claims = claims, claims | dict(_fresh_claims(missing))
        if settled:
            _known = claims
    return claims


def corrections_at(turn_uuids: Iterable[str]) -> dict[str, Claimed]:
    rows = Setback.objects.filter(turn_uuid__in=among(set(turn_uuids)))
    return {
        uuid: Claimed(key, session, at)
        for uuid, kind, key, session, at in rows.values_list("turn_uuid", "kind", "key", "session", "at")
        if kind == Setback.Kind.CORRECTION
    }


def _fresh_claims(ids: set[str]) -> Iterator[tuple[str, Claim]]:
    rows = StoredPattern.objects.filter(id__in=among(ids)).values_list("id", "revision", "data")
    found = [(id, revision, decode_pattern(data)) for id, revision, data in rows]
    seen = [(pattern.kind, each) for *_, pattern in found for each in pattern.occurrences]
    failures = _failures({each.turn_uuid for kind, each in seen if kind == Kind.RECOVERY and each.failed_calls})
    corrections = _corrections({each.session_id for _, each in seen if each.corrections})
    for id, revision, pattern in found:
        if pattern.kind == Kind.RECOVERY:
            setbacks = list(_failed_calls(pattern, failures))
        else:
            setbacks = list(_corrected(pattern, corrections))
        if pattern.kind == Kind.REQUEST and _is_chance(len(setbacks), len(pattern.occurrences)):
            setbacks = []
        yield id, Claim(revision, pattern.merged_into, setbacks)


def _is_chance(corrections: int, turns: int) -> bool:
    """What follows a request is often about something else, so it is blamed only two standard errors above usual."""
    return corrections < max(_FEWEST, _USUAL * turns + 2 * math.sqrt(turns * _USUAL * (1 - _USUAL)))


def _failures(turn_uuids: set[str]) -> dict[str, list[_Failure]]:
    found: dict[str, list[_Failure]] = defaultdict(list)
    with connection.cursor() as cursor:
        for uuid, key, session, at, steps, output in cursor.execute(_FAILURES, [json.dumps(list(turn_uuids))]):
            found[uuid].append(_Failure(Claimed(key, session, at), steps, output))
    return found


def _corrections(session_ids: set[str]) -> dict[str, list[Claimed]]:
    found: dict[str, list[Claimed]] = defaultdict(list)
    rows = Setback.objects.filter(kind=Setback.Kind.CORRECTION, session__in=among(session_ids)).order_by("at")
    for key, session, at in rows.values_list("key", "session", "at"):
        found[session].append(Claimed(key, session, at))
    return found


def _failed_calls(pattern: Pattern, failures: Mapping[str, list[_Failure]]) -> Iterator[Claimed]:
    """A pattern says how many calls of a turn failed in its way. They are those with its error, or else its step."""
    recovery = pattern.recoveries[0]
    error, steps = pattern.key.removeprefix(f"{recovery.step}: "), {recovery.step, *recovery.also}

    def likeness(failure: _Failure) -> tuple[bool, bool]:
        return error in error_lines(failure.output), any(step.name in steps for step in decode_steps(failure.steps))

    for each in pattern.occurrences:
        alike = sorted(failures.get(each.turn_uuid, ()), key=likeness, reverse=True)[: each.failed_calls]
        yield from (failure.setback for failure in alike if any(likeness(failure)))


def _corrected(pattern: Pattern, corrections: Mapping[str, list[Claimed]]) -> Iterator[Claimed]:
    """A rule's turn is itself the correction. A request's is followed by it."""
    for each in (each for each in pattern.occurrences if each.corrections):
        for correction in corrections.get(each.session_id, ()):
            if correction.at > each.at if pattern.kind == Kind.REQUEST else correction.at == each.at:
                yield correction
                break
