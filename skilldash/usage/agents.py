"""How each type of agent fared."""

from collections import Counter
from dataclasses import dataclass, field
from statistics import fmean, median
from typing import NamedTuple

from ingest.models import AgentRun
from ingest.vocabulary import RunOutcome
from skilldash.usage.columns import columns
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
    sessions, starts, types, outcomes, backgrounds, durations = columns(scope.rows(AgentRun), *Run._fields)
    uses = {agent: AgentUse(agent) for agent in set(types)}
    for (agent, outcome, background), count in Counter(zip(types, outcomes, backgrounds, strict=True)).items():
        uses[agent].outcomes[outcome] += count
        uses[agent].background += background * count
    for agent, duration in zip(types, durations, strict=True):
        if duration is not None:
            uses[agent].durations.append(duration)
    for index in _overlapping(sessions, starts, durations):
        uses[types[index]].parallel += 1
    return sorted(uses.values(), key=lambda use: (-use.runs, use.agent))


def _overlapping(sessions: list[str], starts: list[int], durations: list[int | None]) -> set[int]:
    """The indexes of such runs."""
    found: set[int] = set()
    last_to_end: dict[str, tuple[int, int]] = {}
    for index in sorted(range(len(starts)), key=starts.__getitem__):
        end, other = last_to_end.get(sessions[index], (0, 0))
        if starts[index] < end:
            found.update((index, other))
        if (own_end := starts[index] + (durations[index] or 0)) >= end:
            last_to_end[sessions[index]] = own_end, index
    return found
