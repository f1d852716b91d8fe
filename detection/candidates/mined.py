"""Mining each project, unless what was found there last time still holds."""

import zlib
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, time

import msgspec
from django.db import connection, transaction

from detection.agents_in_use import known_in
from detection.candidates.withholding import why_nothing_is_left
from detection.checkouts import checkout_groups, worktrees_by_name
from detection.decisions import users_taste
from detection.models import MinedProject
from detection.observations import Observations, checksum, code_version
from detection.patterns import Known, Pattern
from detection.ranking import rank
from detection.selection.outdated import mark_outdated
from ingest import clock
from ingest.config import Config


@dataclass(frozen=True)
class Mining:
    patterns: list[Pattern]  # Ranked, the best first.
    signatures: list[str]  # One for each group of projects.
    fresh: list[MinedProject]  # Those that are not stored yet, compressed: at 5,000 sessions they take 30 MB.

    def store(self) -> None:
        MinedProject.objects.exclude(signature__in=self.signatures).delete()
        for each in self.fresh:
            _store(each.signature, zlib.decompress(each.data))  # Forgetting searches what is stored.


def _store(signature: str, data: bytes) -> None:
    """Written in place: as a parameter, SQLite would make two copies of what can be 15 MB."""
    table = MinedProject._meta.db_table
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(f"REPLACE INTO {table} (signature, data) VALUES (%s, zeroblob(%s))", [signature, len(data)])
        with connection.connection.blobopen(table, "data", cursor.lastrowid) as blob:
            blob.write(data)


def mine(observations: Observations) -> Mining:
    """Nothing is written."""
    groups, version = project_groups(observations), code_version()
    period, threshold = (observations.since, observations.until), observations.config.threshold
    patterns: list[Pattern] = []
    signatures, fresh = [], []
    for done, group in enumerate(groups):
        known = known_to(observations, group)
        sessions = [observations.signatures[id] for id in group]
        signatures.append(signature := checksum(sessions, period, known, threshold, version))
        if stored := MinedProject.objects.filter(signature=signature).first():
            patterns += msgspec.msgpack.decode(stored.data, type=list[Pattern])
        else:
            observations.progress("Finding patterns", done, len(groups))
            mined = _mine_group(observations, group, known)
            fresh.append(MinedProject(signature, zlib.compress(msgspec.msgpack.encode(mined), level=1)))
            patterns += mined
    mark_outdated(patterns)
    ranked = rank(patterns, observations.config, _end_of_day(observations.now), users_taste())
    return Mining(ranked, signatures, fresh)


def _mine_group(observations: Observations, group: list[int], known: list[Known]) -> list[Pattern]:
    from detection.mining import mine_project

    config = Config(threshold=observations.config.threshold)  # All that the stored result's signature holds of it.
    patterns = mine_project(observations.sessions(group), known, config)
    for pattern in patterns:
        pattern.left_out = pattern.left_out or why_nothing_is_left(pattern)
    return patterns


def _end_of_day(now: int) -> int:
    """Recency moves once a day, so that a refresh rewrites only the patterns that have new evidence."""
    return int(datetime.combine(clock.local_date(now), time.max).timestamp() * 1000)


def project_groups(observations: Observations) -> list[list[int]]:
    """The projects that are checkouts of one repository, and are mined together."""
    files: dict[int, set[str]] = defaultdict(set)
    homes = worktrees_by_name({id: project.path for id, project in observations.projects.items()})
    for project, paths in observations.listed().values_list("project_id", "summary__topFiles"):
        files[homes.get(project, project)].update(paths or ())
    groups = checkout_groups({id: files[id] for id in observations.projects if id not in homes})
    return [sorted([*group, *(id for id, home in homes.items() if home in group)]) for group in groups]


def known_to(observations: Observations, group: list[int]) -> list[Known]:
    known = (each for id in group for each in known_in(observations.installed, observations.projects[id].path))
    return list(dict.fromkeys(known))
