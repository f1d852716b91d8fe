"""Gathering the figures of one scope.

A record counts at its own time, and once however many forks hold it. Failed calls are the main thread's, out of those
with a known result; the commands that fail most are shell calls that ran to an end, in any thread. An activation is a
load by the user, the model or a subagent, and a typed skill is also a slash command. Tokens count each reply once,
with subagents and cache reads.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Max, QuerySet

from ingest.config import Config
from ingest.installed import Installed, ItemKind, find_installed, read_installed
from ingest.installed.in_use import used_clients
from ingest.models import Activation, Event, Project, Session
from ingest.vocabulary import EventKind
from skilldash.usage import advice
from skilldash.usage.activity import Totals, totals
from skilldash.usage.agents import AgentUse, agent_uses
from skilldash.usage.costs import Costs, costs_of
from skilldash.usage.prices import Prices, load_prices
from skilldash.usage.quarters import Quarter, quarters_of
from skilldash.usage.scope import Scope
from skilldash.usage.shares import Group, Share, shares_of, together
from skilldash.usage.skills import CommandUse, SkillUse, WantedSkill, command_uses, skill_uses, wanted_skills
from skilldash.usage.themes import current_themes


@dataclass(frozen=True)
class Report:
    scope: Scope
    quarters: Sequence[Quarter]
    totals: Totals
    skills: list[SkillUse]
    commands: list[CommandUse]
    agents: list[AgentUse]
    wanted: list[WantedSkill]
    installed_skills: int
    anomalies: list[advice.Advice]
    suggestions: list[advice.Advice]
    costs: Costs
    shares: list[Share]
    prices: Prices

    @property
    def whole(self) -> Group:
        return together(self.shares, self.prices)

    @property
    def activations(self) -> int:
        return sum(use.count for use in self.skills)

    @property
    def command_uses(self) -> int:
        return sum(use.count for use in self.commands)

    @property
    def agent_runs(self) -> int:
        return sum(use.runs for use in self.agents)

    @property
    def ended_runs(self) -> int:
        return sum(use.ended for use in self.agents)


def build_report(scope: Scope, config: Config, now: int) -> Report:
    """Whether a skill is unused is judged at `now`, whatever range the figures cover."""
    quarters = quarters_of(scope)
    volume, agents, skills = totals(scope, quarters), agent_uses(scope), skill_uses(scope)
    everything = read_installed(folders := _folders(scope), used_clients())
    items = [item for item in everything if item.loaded]
    idle = _idle(scope, items, config, now) if volume.sessions else []
    found = [*advice.repairs(everything, folders), *advice.failing_agents(agents), *idle]
    return Report(
        scope=scope,
        quarters=quarters,
        totals=volume,
        skills=skills,
        commands=command_uses(scope),
        agents=agents,
        wanted=_still_missing(wanted_skills(scope), skills, items),
        installed_skills=sum(item.kind == ItemKind.SKILL for item in items),
        anomalies=[each for each in found if each.is_anomaly],
        suggestions=[each for each in found if not each.is_anomaly],
        costs=costs_of(scope, current_themes(config.threshold, scope.version)),
        shares=shares_of(scope, quarters),
        prices=load_prices(),
    )


def _folders(scope: Scope) -> list[str]:
    projects = [scope.project] if scope.project else Project.objects.filter(excluded=False, merged_into=None)
    return sorted(project.path for project in projects)


def _still_missing(wanted: list[WantedSkill], uses: list[SkillUse], items: list[Installed]) -> list[WantedSkill]:
    """Not those that have been added since, for everyone or to the project that asked."""
    projects = Session.objects.filter(id__in=[skill.session_id for skill in wanted]).values_list("id", "project__path")
    project_of, loaded = dict(projects), {use.key: use.last_seen for use in uses}
    return [
        skill
        for skill in wanted
        if loaded.get(skill.key, 0) < skill.last_seen
        and not find_installed(items, skill.key, project_of[skill.session_id])
    ]


def _idle(scope: Scope, items: list[Installed], config: Config, now: int) -> list[advice.Advice]:
    """A use outside the scope is still a use: the remedy is to retire the skill, which holds everywhere."""
    if not items:
        return []
    horizon = max(now, scope.until)
    loaded = _last_uses(Activation.objects.filter(at__lte=horizon), "skill")
    typed = _last_uses(Event.objects.filter(kind=EventKind.COMMAND, at__lte=horizon), "name")
    return list(advice.idle_items(items, loaded, typed, config, now))


def _last_uses(rows: QuerySet[Activation] | QuerySet[Event], column: str) -> advice.LastUses:
    uses: dict[tuple[str, str], int] = {}
    for project, name, at in rows.values_list("session__project__path", column).annotate(Max("at")):
        uses[project, name] = at
        uses["", name] = max(at, uses.get(("", name), 0))
    return uses
