"""The rows of Worclaude's `.claude/observability/`."""

from collections import defaultdict, deque

from pydantic import Field

from ingest.batch import CallRow, EventRow, record_key
from ingest.imports.formats import Row
from ingest.imports.haul import NOT_RECORDED, Haul, Imported, Keyword, Name, SessionId, Time, add_call, next_position
from ingest.vocabulary import EventKind, Outcome, Route

_TYPED_TRIGGERS = ("manual", "user", "command", "slash", "typed")
_FAILURES = ("failed", "error")


class _Entry(Imported):
    ts: Time
    session: SessionId = ""


class _SkillLoad(_Entry):
    skill: Name
    trigger: Keyword = ""


class _Command(_Entry):
    command: Name


class AgentEvent(_Entry):
    event: Keyword = Field(pattern="^(start|stop)$")
    agent: Name
    exit: Keyword = ""


def is_nameless(row: Row) -> bool:
    return any(str(row[key]).strip("/ ") in ("", NOT_RECORDED) for key in ("skill", "command", "agent") if key in row)


def add_skill_load(haul: Haul, row: Row) -> None:
    load = _SkillLoad.model_validate(row)
    route = Route.TYPED if load.trigger in _TYPED_TRIGGERS else Route.MODEL
    _add_event(haul, load, EventKind.SKILL, load.skill.lstrip("/"), route)


def add_command(haul: Haul, row: Row) -> None:
    typed = _Command.model_validate(row)
    name, _, arguments = typed.command.lstrip("/").partition(" ")
    _add_event(haul, typed, EventKind.COMMAND, name, arguments.strip())


def _add_event(haul: Haul, entry: _Entry, kind: EventKind, name: str, text: str) -> None:
    key = record_key("imported", kind, str(entry.ts), entry.session, name)
    batch = haul.batch(entry.session, entry.ts)
    batch.events.append(EventRow(key, entry.ts, next_position(batch), "", kind, name, text))


def add_agent_runs(haul: Haul, events: list[AgentEvent]) -> None:
    """A stop ends the oldest open run of that agent in that session. One without a start has no duration."""
    running: dict[tuple[str, str], deque[CallRow]] = defaultdict(deque)
    distinct = {(event.ts, event.event, event.session, event.agent): event for event in events}
    for _, event in sorted(distinct.items()):
        waiting = running[event.session, event.agent]
        if event.event == "start":
            waiting.append(_open_run(haul, event))
            continue
        ended_at = event.ts if waiting else 0
        call = waiting.popleft() if waiting else _open_run(haul, event)
        call.outcome = Outcome.FAILED if event.exit in _FAILURES else Outcome.OK
        call.ended_at = ended_at


def _open_run(haul: Haul, event: AgentEvent) -> CallRow:
    key = record_key("imported", event.event, str(event.ts), event.session, event.agent)
    call = add_call(haul.batch(event.session, event.ts), key, event.ts, "Agent", {"subagent_type": event.agent})
    call.outcome = Outcome.PENDING
    return call
