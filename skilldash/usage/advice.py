"""Anomalies and suggestions: plain functions over the figures."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from ingest.clock import DAY
from ingest.config import Config
from ingest.installed import Installed, ItemKind
from skilldash.usage.agents import AgentUse
from skilldash.usage.skills import WantedSkill
from skilldash.usage.wording import counted

_RUNS_TO_JUDGE = 3

LastUses = Mapping[tuple[str, str], int]  # By the project's folder ("" for any project) and the name.


class Concern(StrEnum):
    NEVER_LOADED = "skill-never-loaded"
    FAILING_AGENT = "agent-fails-more-than-completes"
    UNUSED = "skill-unused"
    NEVER_USED = "command-never-used"
    WANTED = "skill-wanted"


class Remedy(NamedTuple):
    label: str
    url: str


@dataclass(frozen=True)
class Advice:
    """A sentence in three parts, because each format has its own way to keep the name as text."""

    kind: Concern
    noun: str
    name: str
    fact: str
    item: Installed | None = None
    session_id: str = ""
    turn_uuid: str = ""

    @property
    def is_anomaly(self) -> bool:
        return self.kind in (Concern.NEVER_LOADED, Concern.FAILING_AGENT)

    @property
    def message(self) -> str:
        return f'{self.noun} "{self.name}" {self.fact}'


def failing_agents(uses: Iterable[AgentUse]) -> Iterator[Advice]:
    for use in uses:
        if use.runs >= _RUNS_TO_JUDGE and 2 * use.failed > use.runs:
            yield Advice(Concern.FAILING_AGENT, "Agent", use.agent, f"failed in {use.failed} of {use.runs} runs.")


def wanted(skills: Iterable[WantedSkill]) -> Iterator[Advice]:
    for skill in skills:
        fact = f"does not exist, but the model made {counted(skill.count, 'call')} to it."
        yield Advice(Concern.WANTED, "Skill", skill.key, fact, session_id=skill.session_id, turn_uuid=skill.turn_uuid)


def idle_items(
    items: Iterable[Installed], loaded: LastUses, typed: LastUses, config: Config, now: int
) -> Iterator[Advice]:
    """The user's own come before those of plugins, which can only be removed as a whole."""
    for item in sorted(items, key=lambda item: (bool(item.plugin), item.name, item.project)):
        if item.kind == ItemKind.AGENT or now - item.installed_at < config.new_skill_days * DAY:
            continue
        last = _last_use(item, loaded)
        if item.kind == ItemKind.COMMAND:
            if not last and not _last_use(item, typed):
                yield Advice(
                    Concern.NEVER_USED, "Command", f"/{item.name}", "is installed but has never been used.", item
                )
        elif not last and loaded:  # With no load of any skill on record, the record is what is lacking.
            yield Advice(Concern.NEVER_LOADED, "Skill", item.name, "is installed but has never been loaded.", item)
        elif last and (idle := (now - last) // DAY) >= config.unused_days:
            yield Advice(Concern.UNUSED, "Skill", item.name, f"has not been loaded for {counted(idle, 'day')}.", item)


def _last_use(item: Installed, uses: LastUses) -> int:
    names = item.names | {name.removeprefix(f"{item.plugin}:") for name in item.names}
    return max(uses.get((item.project, name), 0) for name in names)
