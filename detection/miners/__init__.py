"""The miners. Each proposes patterns of one repository, with their features. None scores or hides any."""

from collections.abc import Callable, Iterable

from detection.evidence.corpus import Corpus
from detection.miners import approaches, chains, file_groups, recoveries, requests, routines, rules, singles
from detection.patterns import Pattern

Miner = Callable[[Corpus], Iterable[Pattern]]

MINERS: tuple[Miner, ...] = (
    requests.mine,
    chains.mine,
    routines.mine,
    recoveries.mine,
    rules.mine,
    file_groups.mine,
    singles.mine,
    approaches.mine,
)
