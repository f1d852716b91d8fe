"""Instruction files and hooks, with what each costs in a session."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from django.db.models import Count, Q

from detection.asking.tokens import count_tokens
from detection.breaches.breach import BrokenRule
from detection.breaches.history import History
from detection.breaches.rules import broken_rules
from detection.models import Proposal
from detection.repairs.fixes import Fault
from detection.standing import OPEN
from ingest.clients import CLIENTS
from ingest.guards.entries import starts_a_guard
from ingest.installed import Installed
from ingest.installed.hooks import Hook, read_hooks
from ingest.installed.instruction_items import loaded_text, waits_for
from ingest.models import Call, Session, Turn
from ingest.redaction import redact
from ingest.vocabulary import CLAUDE_CODE
from skilldash.library.catalogue import project_folders

_FOR_CALLS = ("PreToolUse", "PostToolUse")
_FOR_TURNS = ("UserPromptSubmit", "Stop")
_FOR_SESSIONS = ("SessionStart", "SessionEnd")
_HEARD = ("SessionStart", "UserPromptSubmit")  # What these print reaches the model.


@dataclass(frozen=True)
class FileRow:
    item: Installed
    tokens: int
    proposal: str  # The id of an open refinement or repair,
    proposal_kind: str = ""  # and which of the two it is.
    history: History = field(default_factory=History, compare=False)

    @property
    def always(self) -> bool:
        return self.item.loaded and not waits_for(self.item)

    @property
    def when(self) -> str:
        if self.always:
            return "in every session"
        return f"once {', '.join(waits_for(self.item)[:3])} is read" if self.item.loaded else "never read"

    @cached_property
    def broken(self) -> list[BrokenRule]:
        return broken_rules(self.item, self.history) if self.item.loaded else []


@dataclass(frozen=True)
class HookRow:
    hook: Hook
    runs: float | None  # In an average session. None if the transcripts do not show its event.

    @property
    def trigger(self) -> str:
        return f"{self.hook.event} {self.hook.matcher}".strip()

    @property
    def action(self) -> str:
        return redact(self.hook.action)

    @property
    def cost(self) -> str:
        if self.hook.is_off:
            return "never runs, because of disableAllHooks"
        if self.hook.condition:
            return f"runs for {redact(self.hook.condition)}"
        if self.runs is None:
            return "runs when that happens"
        count = round(self.runs)
        runs = "less than once" if not count else "once" if count == 1 else f"about {count:,} times"
        return f"runs {runs} a session" + ", and what it prints goes to the model" * (self.hook.event in _HEARD)


@dataclass(frozen=True)
class Setup:
    """One project's, or the user's."""

    project: str
    files: list[FileRow]
    hooks: list[HookRow]

    @property
    def name(self) -> str:
        return Path(self.project).name or "All projects"

    @property
    def tokens(self) -> int:
        """For the agent that reads the most."""
        always = [row for row in self.files if row.always]
        return max(sum(row.tokens for row in always if client in row.item.clients) for client in CLIENTS)


def setups(files: list[Installed], only: str = "") -> list[Setup]:
    """For each project, and for each folder above one that has instructions too."""
    owners = {each.project for each in files if not only or each.applies_to(only)}
    known = {"", *([only] if only else [*project_folders(), *(each.project for each in files if not each.kept)])}
    waiting, history = _waiting(), History()
    found = (
        Setup(
            project,
            [_row(each, waiting, history) for each in files if each.project == project],
            _hook_rows(project) if project in known else [],
        )
        for project in sorted(known | owners)
    )
    return [setup for setup in found if setup.files or setup.hooks]


def row_of(item: Installed) -> FileRow:
    return _row(item, _waiting(), History())


def _row(item: Installed, waiting: dict[tuple[str, str], str], history: History) -> FileRow:
    wanted = [(Proposal.Kind.REPAIR, item.project)] if item.ignored else []
    wanted += [(Proposal.Kind.REFINEMENT, str(item.path))] if item.others or not item.ignored else []
    id, kind = next(((waiting[each], each[0].value) for each in wanted if each in waiting), ("", ""))
    return FileRow(item, count_tokens(loaded_text(item)), id, kind, history)


def _waiting() -> dict[tuple[str, str], str]:
    """The ids of open refinements by their file, and of repairs of unread files by their project."""
    wanted = Q(kind=Proposal.Kind.REFINEMENT) | Q(kind=Proposal.Kind.REPAIR, name=Fault.UNREAD)
    rows = Proposal.objects.filter(wanted, state__in=OPEN).order_by("-id")
    return {
        (kind, project if kind == Proposal.Kind.REPAIR else target): id
        for id, kind, target, project in rows.values_list("id", "kind", "target", "project__path")
    }


def _hook_rows(project: str) -> list[HookRow]:
    """Without the guards, which have a list of their own."""
    hooks = [each for each in read_hooks(project) if not starts_a_guard(each.action)]
    if not hooks:
        return []
    sessions = Session.objects.listed().filter(client=CLAUDE_CODE, **({"project__path": project} if project else {}))
    total, turns = sessions.count(), Turn.objects.filter(session__in=sessions).count()
    by_tool = any(each.event in _FOR_CALLS for each in hooks)
    calls = Counter(
        dict(Call.objects.filter(session__in=sessions).values_list("name").annotate(Count("id")) if by_tool else {})
    )

    def runs(hook: Hook) -> float | None:
        if hook.event in _FOR_SESSIONS:
            return 1 if _matches(hook, "startup") else None
        if not total or hook.event not in (*_FOR_CALLS, *_FOR_TURNS):
            return None
        return (
            turns if hook.event in _FOR_TURNS else sum(n for name, n in calls.items() if _matches(hook, name))
        ) / total

    return [HookRow(each, runs(each)) for each in hooks]


def _matches(hook: Hook, tool: str) -> bool:
    try:
        return hook.matcher in ("", "*") or bool(re.fullmatch(hook.matcher, tool))
    except re.error:
        return False
