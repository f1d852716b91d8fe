"""Anomalies and suggestions: plain functions over the figures."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from detection.repairs.proposals import by_fault, find_fixes, summary_of
from ingest.clock import DAY
from ingest.config import Config
from ingest.installed import Installed, ItemKind
from skilldash.usage.agents import AgentUse
from skilldash.usage.skills import WantedSkill
from skilldash.usage.wording import counted

_RUNS_TO_JUDGE = 3

LastUses = Mapping[tuple[str, str], int]  # By the project's folder ("" for any project) and the name.


class Concern(StrEnum):
    NEVER_LOADED = "skill-never-loaded"  # In any range. Files changed in the last `new_skill_days` are spared.
    FAILING_AGENT = "agent-fails-more-than-completes"  # Over half of three or more runs.
    UNUSED = "skill-unused"  # For `unused_days`.
    NEVER_USED = "command-never-used"
    WANTED = "skill-wanted"
    BROKEN = "file-needs-repair"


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
    plural: str = ""  # What to say after a count, where several with the same share a line.

    @property
    def is_anomaly(self) -> bool:
        return self.kind in (Concern.NEVER_LOADED, Concern.FAILING_AGENT, Concern.BROKEN)

    @property
    def message(self) -> str:
        return f'{self.noun} "{self.name}" {self.fact}'


@dataclass(frozen=True)
class Several:
    """Advice that differs only in the name, as one line."""

    kind: Concern
    fact: str
    names: list[str]

    @property
    def message(self) -> str:
        return f"""{self.fact}: {", ".join(f'"{name}"' for name in self.names)}."""


def as_lines(found: Iterable[Advice]) -> Iterator[Advice | Several]:
    for plural, run in groupby(found, lambda each: each.plural):
        alike = list(run)
        if plural and len(alike) > 1:
            yield Several(alike[0].kind, f"{len(alike)} {plural}", [each.name for each in alike])
        else:
            yield from alike


def repairs(everything: list[Installed], projects: Iterable[str]) -> Iterator[Advice]:
    """One for each kind of fault in each project, and in the user's own files."""
    for project in ("", *projects):
        where = f"in {Path(project).name}" if project else "in your own files"
        for fixes in by_fault(find_fixes(everything, project)):
            fact = f"is needed {where}. {summary_of(fixes).replace('`', '')}"
            yield Advice(Concern.BROKEN, "Repair", fixes[0].fault, fact)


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
    """Kind by kind. The user's own come before those of plugins, which can only be removed as a whole."""
    ordered = sorted(items, key=lambda item: (bool(item.plugin), item.name, item.project))
    settled = (item for item in ordered if now - item.installed_at >= config.new_skill_days * DAY)
    found = filter(None, (_idle(item, loaded, typed, config, now) for item in settled))
    yield from sorted(found, key=lambda each: list(Concern).index(each.kind))


def _idle(item: Installed, loaded: LastUses, typed: LastUses, config: Config, now: int) -> Advice | None:
    last = _last_use(item, loaded)
    if item.kind == ItemKind.COMMAND and not last and not _last_use(item, typed):
        fact, plural = "is installed but has never been used.", "commands are installed but have never been used"
        return Advice(Concern.NEVER_USED, "Command", f"/{item.name}", fact, item, plural=plural)
    if item.kind != ItemKind.SKILL:
        return None
    if not last and loaded:  # With no load of any skill on record, the record is what is lacking.
        fact, plural = "is installed but has never been loaded.", "skills are installed but have never been loaded"
        return Advice(Concern.NEVER_LOADED, "Skill", item.name, fact, item, plural=plural)
    if last and (idle := (now - last) // DAY) >= config.unused_days:
        fact = f"has not been loaded for {counted(idle, 'day')}."
        plural = f"skills have not been loaded for {counted(config.unused_days, 'day')} or more"
        return Advice(Concern.UNUSED, "Skill", item.name, fact, item, plural=plural)
    return None


def _last_use(item: Installed, uses: LastUses) -> int:
    names = item.names | {name.removeprefix(f"{item.plugin}:") for name in item.names}
    return max(uses.get((item.project, name), 0) for name in names)
