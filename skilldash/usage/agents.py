"""How each type of agent fared."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import fmean, median
from typing import NamedTuple

from ingest.models import AgentRun
from ingest.vocabulary import RunOutcome
from skilldash.usage.scope import Scope


class Run(NamedTuple):
    session_id: str
    at: int
    agent_type: str
    outcome: str
    background: bool
    duration_ms: int | None


@dataclass
class AgentUse:
    agent: str
    outcomes: Counter[str] = field(default_factory=Counter)
    background: int = 0
    parallel: int = 0  # Runs that overlapped another of their session.
    durations: list[int] = field(default_factory=list)  # A run that never reported its end has none.

    @property
    def runs(self) -> int:
        return self.outcomes.total()

    @property
    def ended(self) -> int:
        return self.runs - self.outcomes[RunOutcome.UNFINISHED]

    @property
    def failed(self) -> int:
        return self.outcomes[RunOutcome.FAILED]

    @property
    def mean_ms(self) -> int | None:
        return round(fmean(self.durations)) if self.durations else None

    @property
    def median_ms(self) -> int | None:
        return round(median(self.durations)) if self.durations else None


def agent_uses(scope: Scope) -> list[AgentUse]:
    runs = [Run(*row) for row in scope.rows(AgentRun).order_by("at").values_list(*Run._fields)]
    parallel = _overlapping(runs)
    uses: dict[str, AgentUse] = {}
    for index, run in enumerate(runs):
        use = uses.get(run.agent_type) or uses.setdefault(run.agent_type, AgentUse(run.agent_type))
        use.outcomes[run.outcome] += 1
        use.background += run.background
        use.parallel += index in parallel
        if run.duration_ms is not None:
            use.durations.append(run.duration_ms)
    return sorted(uses.values(), key=lambda use: (-use.runs, use.agent))


def _overlapping(runs: Iterable[Run]) -> set[int]:
    """The indexes of such runs, which must be in the order of their starts."""
    found: set[int] = set()
    last_to_end: dict[str, tuple[int, int]] = defaultdict(lambda: (0, 0))
    for index, run in enumerate(runs):
        end, other = last_to_end[run.session_id]
        if run.at < end:
            found |= {index, other}
        last_to_end[run.session_id] = max((end, other), (run.at + (run.duration_ms or 0), index))
    return found
