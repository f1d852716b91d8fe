"""Which skills and slash commands were used, and which were asked for in vain."""

from collections import Counter
from dataclasses import dataclass, field

from django.db.models import Count, Max

from ingest.models import Activation, Call, Event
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
    session_id: str  # The latest session that asked for it.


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
    """Those that the model called and the client did not know, unless one was loaded under that name later."""
    calls = scope.rows(Call).filter(tool=Tool.SKILL, outcome=Outcome.FAILED, output__contains="Unknown skill")
    wanted: dict[str, WantedSkill] = {}
    for name, at, session in calls.exclude(target="").order_by("at").values_list("target", "at", "session_id"):
        wanted[name] = WantedSkill(name, wanted[name].count + 1 if name in wanted else 1, at, session)
    loaded = dict(scope.rows(Activation).filter(skill__in=wanted).values_list("skill").annotate(Max("at")))
    missing = [skill for skill in wanted.values() if loaded.get(skill.key, 0) < skill.last_seen]
    return sorted(missing, key=lambda skill: (-skill.count, skill.key))
