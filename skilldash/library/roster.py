"""The user's own agents, and how their runs ended."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import Count

from ingest.installed import Installed, ItemKind
from ingest.models import AgentRun, Session
from ingest.vocabulary import RunOutcome
from skilldash.library.catalogue import Entry, load_entries


@dataclass(frozen=True)
class Member:
    entry: Entry
    failed: int
    cut_short: int  # By the turn limit, or by the user.


@dataclass(frozen=True)
class Roster:
    own: list[Member]  # The most used first.
    others: list[tuple[str, int, int]]  # Built in, a plugin's or not on this machine: its name, runs and failures.


def roster(items: list[Installed]) -> Roster:
    outcomes: dict[tuple[int, str], Counter[str]] = defaultdict(Counter)
    runs = AgentRun.objects.filter(session__in=Session.objects.listed())
    for project, name, outcome, count in runs.values_list("session__project_id", "agent_type", "outcome").annotate(
        Count("id")
    ):
        outcomes[project, name][outcome] = count
    own = []
    for entry in load_entries(items):
        if entry.item.kind == ItemKind.AGENT and not entry.item.plugin:
            ends = sum((outcomes.pop(key, Counter()) for key in entry.used_as), Counter[str]())
            own.append(
                Member(entry, ends[RunOutcome.FAILED], ends[RunOutcome.TURN_LIMIT] + ends[RunOutcome.INTERRUPTED])
            )
    rest: dict[str, Counter[str]] = defaultdict(Counter)
    for (_, name), ends in outcomes.items():
        rest[name] += ends
    others = [(name, ends.total(), ends[RunOutcome.FAILED]) for name, ends in sorted(rest.items())]
    return Roster(sorted(own, key=lambda each: -each.entry.uses), sorted(others, key=lambda each: -each[1]))
