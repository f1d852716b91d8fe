"""Auto-Skill's `index.db`."""

import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

import pydantic

from ingest.batch import record_key
from ingest.errors import UserError
from ingest.excerpts import failure_excerpt
from ingest.imports.formats import storable
from ingest.imports.haul import Haul, Imported, SessionId, Time, add_call, problem_of
from ingest.vocabulary import Outcome

# `agent_id` holds a subagent's id, or else the name of the coding agent itself.
_SUBAGENT = re.compile(r"(?:agent[-_])?a?[0-9a-f][0-9a-f-]{5,}|(?:sub)?agent[-_].+")
_REQUIRED = {"session_id", "tool_name", "timestamp"}


class _Event(Imported):
    id: str = ""
    session_id: SessionId
    project_path: str = ""
    tool_name: str
    tool_input: str = ""
    tool_response: str = ""
    success: bool = True
    timestamp: Time
    agent_id: SessionId = ""


def read_database(path: Path) -> Haul:
    haul = Haul("")
    # Merely reading a WAL database creates two files beside it, unless it is declared immutable.
    mode = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?{mode}", uri=True)) as database:
            database.text_factory = lambda raw: raw.decode(errors="replace")
            columns = [column[1] for column in database.execute("PRAGMA table_info(events)")]
            if not _REQUIRED.issubset(columns):
                raise UserError(f"{path} is an SQLite database, but has no `events` table like Auto-Skill's.")
            for number, row in enumerate(database.execute("SELECT * FROM events"), 1):
                try:
                    _add(haul, _Event.model_validate(dict(zip(columns, row, strict=False))))
                except pydantic.ValidationError as error:
                    haul.skipped[problem_of(error)].append(number)
    except sqlite3.Error as error:
        raise UserError(f"Cannot read the database {path}: {error}.") from error
    return haul


def _add(haul: Haul, event: _Event) -> None:
    at = event.timestamp
    key = record_key("imported", event.session_id, event.id, str(at), event.tool_name)
    batch = haul.batch(event.session_id, at, event.project_path)
    call = add_call(batch, key, at, event.tool_name, _arguments(event.tool_input))
    call.agent = event.agent_id if _SUBAGENT.fullmatch(event.agent_id) else ""
    if not event.success:
        call.outcome, call.output = Outcome.FAILED, failure_excerpt(event.tool_response)


def _arguments(text: str) -> dict[str, Any]:
    try:
        given = storable(json.loads(text))
    except (ValueError, RecursionError):
        return {}
    return given if isinstance(given, dict) else {}
