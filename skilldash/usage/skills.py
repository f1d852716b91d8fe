"""Which skills and slash commands were used, and which were asked for in vain."""

from collections import Counter
from dataclasses import dataclass, field

from django.db.models import Count, Max, OuterRef, Subquery

from ingest.models import Activation, Call, Event, Turn
from ingest.vocabulary import EventKind, Outcome, Tool
from skilldash.usage.scope import Scope


@dataclass
class SkillUse:
    key: str
    last_seen: int = 0
    routes: Counter[str] = field(default_factory=Counter)

    @property
    def count(self) -> int:
        return self.routes.total()


@dataclass(frozen=True)
class CommandUse:
    name: str
    count: int
    last_seen: int

    @property
    def key(self) -> str:
        return f"/{self.name}"


@dataclass(frozen=True)
class WantedSkill:
    key: str
    count: int
    last_seen: int
    session_id: str  # Where it was last called.
    turn_uuid: str


def skill_uses(scope: Scope) -> list[SkillUse]:
    uses: dict[str, SkillUse] = {}
    rows = scope.rows(Activation).values_list("skill", "route").annotate(Count("id"), Max("at"))
    for skill, route, count, last_seen in rows:
        use = uses.setdefault(skill, SkillUse(skill))
        use.routes[route], use.last_seen = count, max(use.last_seen, last_seen)
    return sorted(uses.values(), key=lambda use: (-use.count, use.key))


def command_uses(scope: Scope) -> list[CommandUse]:
    rows = scope.rows(Event).filter(kind=EventKind.COMMAND).values_list("name").annotate(Count("id"), Max("at"))
    return sorted((CommandUse(*row) for row in rows), key=lambda use: (-use.count, use.name))


def wanted_skills(scope: Scope) -> list[WantedSkill]:
    """Those that the model called and the client did not know."""
    calls = scope.rows(Call).filter(tool=Tool.SKILL, outcome=Outcome.FAILED, output__contains="Unknown skill")
    turn = Turn.objects.filter(session=OuterRef("session"), at__lte=OuterRef("at")).order_by("-at").values("uuid")
    rows = calls.exclude(target="").annotate(turn=Subquery(turn[:1])).order_by("at")
    wanted: dict[str, WantedSkill] = {}
    for name, at, session, uuid in rows.values_list("target", "at", "session_id", "turn"):
        wanted[name] = WantedSkill(name, wanted[name].count + 1 if name in wanted else 1, at, session, uuid or "")
    return sorted(wanted.values(), key=lambda skill: (-skill.count, skill.key))
