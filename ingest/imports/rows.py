"""Reading a file of JSON rows. Each row is known by its own keys, so any mixture will do."""

from pathlib import Path

import pydantic

from ingest.imports import skill_creator, worclaude
from ingest.imports.formats import Row, kind_of, read_rows
from ingest.imports.haul import Haul, problem_of

_ADDERS = {
    "summary": skill_creator.add_summary,
    "tool-seq": skill_creator.add_sequence,
    "file-touch": skill_creator.add_touch,
    "correction": skill_creator.add_correction,
    "skill-load": worclaude.add_skill_load,
    "command": worclaude.add_command,
}


def read_row_file(path: Path) -> Haul:
    haul = Haul(_project_of(path))
    agent_events: list[worclaude.AgentEvent] = []
    for line, row in read_rows(path):
        try:
            reason = "no JSON object" if row is None else _add(haul, row, agent_events)
        except pydantic.ValidationError as error:
            reason = problem_of(error)
        if reason:
            haul.skipped[reason].append(line)
    worclaude.add_agent_runs(haul, agent_events)
    return haul


def _add(haul: Haul, row: Row, agent_events: list[worclaude.AgentEvent]) -> str:
    """Return what kept the row from being used, if anything."""
    if kind_of(row) == "envelope":
        if skill_creator.has_wrong_checksum(row):
            return "a wrong checksum"
        row = {"timestamp": row.get("timestamp"), **row["data"]} if isinstance(row["data"], dict) else {}
    kind = kind_of(row)
    if kind in ("skill-load", "command", "agent-event") and worclaude.is_nameless(row):
        return "no recorded name"
    if kind == "agent-event":
        agent_events.append(worclaude.AgentEvent.model_validate(row))
    elif kind in _ADDERS:
        _ADDERS[kind](haul, row)
    else:
        return "another kind of row"
    return ""


def _project_of(path: Path) -> str:
    """The rows do not say, but the tools keep their files inside the project."""
    inside = next((folder for folder in path.parents[:2] if folder.name in (".planning", ".claude")), path)
    return str(inside.parent)
