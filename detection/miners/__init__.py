"""The miners. Each finds one kind of pattern in one repository's sessions."""

from collections.abc import Callable, Iterable

from detection.evidence.corpus import Corpus
from detection.miners import (
    approaches,
    file_groups,
    findings,
    follow_ups,
    recoveries,
    repairs,
    requests,
    routines,
    rules,
    singles,
)
from detection.patterns import Pattern

Miner = Callable[[Corpus], Iterable[Pattern]]

MINERS: tuple[Miner, ...] = (
    requests.mine,
    findings.mine,
    repairs.mine,
    routines.mine,
    recoveries.mine,
    rules.mine,
    follow_ups.mine,
    file_groups.mine,
    singles.mine,
    approaches.mine,
)
