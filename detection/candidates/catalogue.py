"""Every mined pattern, stored for the Patterns page."""

from collections.abc import Sequence
from itertools import islice

import msgspec
from django.db.models import QuerySet

from detection.candidates.headlines import headline, particulars
from detection.candidates.identity import pattern_id
from detection.models import StoredPattern
from detection.observations import checksum
from detection.patterns import Pattern
from ingest.privacy.loss import among

_BATCH = 100


def store_patterns(patterns: Sequence[Pattern], proposal_ids: dict[str, str], threshold: int) -> None:
    """`proposal_ids` goes by the pattern's id. Only rows that differ are written."""
    stored = dict(StoredPattern.objects.values_list("id", "revision"))
    current = {pattern_id(pattern): pattern for pattern in reversed(patterns)}
    encoded = ((id, pattern, msgspec.msgpack.encode(pattern)) for id, pattern in current.items())
    rows = (
        _row(pattern, threshold, id=id, data=data, revision=revision, proposal_id=proposal_ids.get(id))
        for id, pattern, data in encoded
        if (revision := checksum(data, proposal_ids.get(id), threshold)) != stored.get(id)
    )
    columns = [field.name for field in StoredPattern._meta.concrete_fields if not field.primary_key]
    while batch := list(islice(rows, _BATCH)):
        StoredPattern.objects.bulk_create(batch, update_conflicts=True, update_fields=columns, unique_fields=["id"])
    StoredPattern.objects.filter(id__in=among(stored.keys() - current.keys())).delete()


def held_back() -> QuerySet[StoredPattern]:
    """What repeats but is not ready, and has not been made a candidate. The likeliest come first."""
    rows = StoredPattern.objects.filter(status=StoredPattern.Status.HELD, proposal=None)
    return rows.exclude(project__excluded=True).order_by("-usefulness", "id")


def decode_pattern(data: bytes | memoryview) -> Pattern:
    return msgspec.msgpack.decode(data, type=Pattern)


def status_of(pattern: Pattern, threshold: int) -> str:
    if not pattern.left_out:
        return StoredPattern.Status.CANDIDATE
    if pattern.held:
        return StoredPattern.Status.HELD
    if pattern.merged_into:
        return StoredPattern.Status.MERGED
    return StoredPattern.Status.BELOW if pattern.sessions < threshold else StoredPattern.Status.FILTERED


def _row(pattern: Pattern, threshold: int, **fields: object) -> StoredPattern:
    return StoredPattern(
        kind=pattern.kind,
        key=pattern.key,
        title=headline(pattern),
        sample=particulars(pattern),
        project_id=(pattern.project_id or None) if pattern.scope == "project" else None,
        sessions=pattern.sessions,
        last_seen=pattern.last_seen,
        confidence=pattern.confidence.total,
        usefulness=pattern.usefulness,
        status=status_of(pattern, threshold),
        reason=pattern.left_out or pattern.reason,
        **fields,
    )
