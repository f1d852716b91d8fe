"""The rows of gsd-skill-creator's `sessions.jsonl` and `.ephemeral.jsonl`."""

import json
from hashlib import sha256
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ingest import clock
from ingest.batch import Batch, TurnRow, record_key
from ingest.imports.formats import Row
from ingest.imports.haul import Haul, Imported, Keyword, Name, SessionId, Time, add_call, next_position
from ingest.redaction import excerpt
from ingest.vocabulary import Arrival, MessageKind

_TOOLS = {name.lower(): name for name in ("Bash", "Read", "Edit", "Write", "Grep", "Glob", "WebFetch", "WebSearch")}
_INPUT_KEYS = ("command", "file_path")
_CORRECTION = 1000
_LONGEST_MINUTES = 10**6

Count = Annotated[int, Field(ge=0, lt=2**31)]


class _Metrics(Imported):
    userMessages: Count = 0
    assistantMessages: Count = 0
    toolCalls: Count = 0
    uniqueFilesRead: Count = 0
    uniqueFilesWritten: Count = 0
    uniqueCommandsRun: Count = 0


class _Summary(Imported):
    sessionId: SessionId = Field(min_length=1)
    startTime: Time | None = None
    endTime: Time | None = None
    durationMinutes: int | float | None = Field(None, gt=-_LONGEST_MINUTES, lt=_LONGEST_MINUTES)
    timestamp: Time = 0  # The envelope's.
    source: Keyword = ""
    reason: Keyword = ""
    tier: Keyword = ""
    metrics: _Metrics = _Metrics()
    topCommands: list[Name] = []
    topFiles: list[Name] = []
    topTools: list[Name] = []
    activeSkills: list[Name] = []


class _Context(Imported):
    skill: Name = ""
    session: SessionId = ""
    sessionId: SessionId = ""


class _Observation(Imported):
    ts: Time
    ctx: Annotated[_Context, BeforeValidator(lambda ctx: {"skill": ctx} if isinstance(ctx, str) else ctx)] = _Context()


class _Sequence(_Observation):
    seq: list[str]


class _Touch(_Observation):
    files: list[str]


class _Correction(_Observation):
    before: str
    after: str


def has_wrong_checksum(envelope: Row) -> bool:
    compact = json.dumps(envelope["data"], ensure_ascii=False, separators=(",", ":"))
    stated = envelope.get("_checksum")
    return stated is not None and str(stated).lower() != sha256(compact.encode()).hexdigest()


def add_summary(haul: Haul, row: Row) -> None:
    """A resumed session has several. The one that ends last counts."""
    stated = _Summary.model_validate(row)
    length = round(max(stated.durationMinutes or 0, 0) * clock.MINUTE)
    end = stated.endTime or (stated.startTime + length if stated.startTime else stated.timestamp)
    start = stated.startTime or max(0, end - length)
    summary = stated.model_dump(include={"metrics", "topCommands", "topFiles", "topTools", "activeSkills"})
    minutes = round((end - start) / clock.MINUTE) if stated.durationMinutes is None else stated.durationMinutes
    session = haul.batch(stated.sessionId, start).session.id
    if end >= haul.columns.get(session, {}).get("ended_at", 0):
        haul.columns[session] = {
            "started_at": start,
            "ended_at": end,
            "source": stated.source,
            "reason": stated.reason,
            "tier": stated.tier if stated.tier in ("persistent", "ephemeral") else "",
            "summary": {**summary, "durationMinutes": minutes, "imported": True},
        }


def add_sequence(haul: Haul, row: Row) -> None:
    sequence = _Sequence.model_validate(row)
    _add_work(haul, sequence, sequence.seq)


def add_touch(haul: Haul, row: Row) -> None:
    touch = _Touch.model_validate(row)
    _add_work(haul, touch, [f"edit:{file}" for file in touch.files])


def add_correction(haul: Haul, row: Row) -> None:
    correction = _Correction.model_validate(row)
    before, after = excerpt(correction.before, _CORRECTION), excerpt(correction.after, _CORRECTION)
    _, turn = _add_turn(haul, correction, [before, after])
    turn.arrival, turn.text = Arrival.REFUSAL, f"Use `{after}`, not `{before}`."
    skills = [correction.ctx.skill] if correction.ctx.skill else []
    columns: dict[str, Any] = {"before": before, "after": after, "active_skills": skills}
    haul.corrections[turn.key] = {"kind": MessageKind.CORRECTION, **columns}


def _add_work(haul: Haul, observation: _Observation, steps: list[str]) -> None:
    batch, turn = _add_turn(haul, observation, steps)
    for number, step in enumerate(steps):
        tool, _, detail = (part.strip() for part in step.partition(":"))
        key = record_key("call", turn.uuid, str(number))
        add_call(batch, key, turn.at, _TOOLS.get(tool.lower(), tool), dict.fromkeys(_INPUT_KEYS, detail))


def _add_turn(haul: Haul, observation: _Observation, content: list[str]) -> tuple[Batch, TurnRow]:
    at = observation.ts
    batch = haul.batch(observation.ctx.session or observation.ctx.sessionId, at)
    uuid = f"imported-{record_key(str(at), *content) % 2**63:x}"
    batch.turns.append(TurnRow(record_key("turn", uuid), at, next_position(batch), "", uuid, Arrival.NONE, ""))
    return batch, batch.turns[-1]
