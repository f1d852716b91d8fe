"""Mining each project, unless what was found there last time still holds."""

from collections import defaultdict
from datetime import datetime, time

import msgspec

from detection.candidates.withholding import why_nothing_is_left
from detection.checkouts import checkout_groups
from detection.models import MinedProject
from detection.observations import Observations, checksum, code_version
from detection.patterns import Known, Pattern
from detection.ranking import rank
from ingest import clock
from ingest.installed import ItemKind, installed_for, read_instructions


def ranked_patterns(observations: Observations, *, keep: bool) -> list[Pattern]:
    """Every pattern, best first. With `keep`, what is mined replaces what is stored."""
    groups, version = _groups(observations), code_version()
    patterns: list[Pattern] = []
    signatures = []
    for done, group in enumerate(groups):
        known = _known(observations, group)
        period = observations.since, observations.until
        sessions = [observations.signatures[id] for id in group]
        signatures.append(signature := checksum(sessions, period, known, observations.config, version))
        if stored := MinedProject.objects.filter(signature=signature).first():
            patterns += msgspec.msgpack.decode(stored.data, type=list[Pattern])
            continue
        from detection.mining import mine_project

        observations.progress("Finding patterns", done, len(groups))
        mined = mine_project(observations.sessions(group), known, observations.config)
        for pattern in mined:
            pattern.left_out = pattern.left_out or why_nothing_is_left(pattern)
        if keep:
            MinedProject.objects.create(signature=signature, data=msgspec.msgpack.encode(mined))
        patterns += mined
    if keep:
        MinedProject.objects.exclude(signature__in=signatures).delete()
    return rank(patterns, observations.config, _end_of_day(observations.now))


def _end_of_day(now: int) -> int:
    """Recency moves once a day, so that a refresh rewrites only the patterns that have new evidence."""
    return int(datetime.combine(clock.local_date(now), time.max).timestamp() * 1000)


def _groups(observations: Observations) -> list[list[int]]:
    files: dict[int, set[str]] = defaultdict(set)
    for project, paths in observations.listed().values_list("project_id", "summary__topFiles"):
        files[project].update(paths or ())
    return checkout_groups({id: files[id] for id in observations.projects})


def _known(observations: Observations, group: list[int]) -> list[Known]:
    known = []
    for id in group:
        path = observations.projects[id].path
        items = installed_for(observations.installed, path)
        known += [Known(item.name, str(item.path), item.text) for item in items if item.kind != ItemKind.AGENT]
        known += [Known("", str(each.path), each.text) for each in read_instructions(path)]
    return list(dict.fromkeys(known))
