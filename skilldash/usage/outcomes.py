"""What failed, and which kinds of work succeeded."""

from collections import Counter
from dataclasses import dataclass, field

from django.db.models import Count

from ingest.models import Call, Turn
from ingest.vocabulary import Outcome, Tool
from skilldash.usage.scope import Scope

_FAILING_COMMANDS = 10


@dataclass(frozen=True)
class FailingCommand:
    step: str
    failed: int
    runs: int


@dataclass
class Work:
    """The turns of one intent, or of one workflow type."""

    name: str
    outcomes: Counter[str] = field(default_factory=Counter)  # A turn that cannot be judged has the outcome "".

    @property
    def turns(self) -> int:
        return self.outcomes.total()

    @property
    def judged(self) -> int:
        return self.turns - self.outcomes[""]


def failing_commands(scope: Scope) -> list[FailingCommand]:
    """Shell commands, by their main step, whether the main thread or a subagent ran them."""
    calls = scope.rows(Call).filter(tool=Tool.SHELL).values_list("step").annotate(count=Count("*"))
    failed = dict(calls.filter(outcome=Outcome.FAILED).exclude(step="").order_by("-count", "step")[:_FAILING_COMMANDS])
    passed = dict(calls.filter(outcome=Outcome.OK, step__in=failed))
    return [FailingCommand(step, count, count + passed.get(step, 0)) for step, count in failed.items()]


def intents_and_workflows(scope: Scope) -> tuple[list[Work], list[Work]]:
    intents: dict[str, Work] = {}
    workflows: dict[str, Work] = {}
    turns = scope.rows(Turn).exclude(intent="", workflow="")
    for intent, workflow, outcome, count in turns.values_list("intent", "workflow", "outcome").annotate(Count("id")):
        for kinds, name in ((intents, intent), (workflows, workflow)):
            if name:
                kinds.setdefault(name, Work(name)).outcomes[outcome] += count
    return _ranked(intents), _ranked(workflows)


def _ranked(kinds: dict[str, Work]) -> list[Work]:
    return sorted(kinds.values(), key=lambda work: (-work.turns, work.name))
