"""A `tool_use` block as a call."""

from functools import lru_cache
from typing import Any

from msgspec.json import Decoder

from ingest.batch import CallRow
from ingest.excerpts import changed_parts
from ingest.redaction import excerpt
from ingest.steps import encode_steps, main_step, tool_step
from ingest.steps.bash import bash_steps
from ingest.steps.powershell import powershell_steps
from ingest.transcripts.decoding import decode_part
from ingest.transcripts.records import Block
from ingest.transcripts.words import plan_title
from ingest.vocabulary import Tool

_TOOLS = {
    "Bash": Tool.SHELL,
    "PowerShell": Tool.SHELL,
    "Read": Tool.READ,
    "NotebookRead": Tool.READ,
    "Edit": Tool.EDIT,
    "MultiEdit": Tool.EDIT,
    "NotebookEdit": Tool.EDIT,
    "Write": Tool.WRITE,
    "Grep": Tool.SEARCH,
    "Glob": Tool.FIND,
    "LS": Tool.FIND,
    "WebFetch": Tool.FETCH,
    "WebSearch": Tool.FETCH,
    "Task": Tool.DELEGATE,
    "Agent": Tool.DELEGATE,
    "Skill": Tool.SKILL,
    "SlashCommand": Tool.SKILL,
    "AskUserQuestion": Tool.QUESTION,
    "ExitPlanMode": Tool.PLAN,
    "exit_plan_mode": Tool.PLAN,
}
_INPUT = Decoder(dict[str, Any])
_PARSED_COMMAND = 6000
_STORED_COMMAND = 1000
_TARGET = 300
_INPUT_EXCERPT = 300

Input = dict[str, Any]


def tool_of(name: str) -> Tool:
    return _TOOLS.get(name) or (Tool.MCP if name.startswith("mcp__") else Tool.OTHER)


def describe_block(call: CallRow, block: Block) -> None:
    if call.tool == Tool.MCP:
        call.new = excerpt(bytes(block.input)[:2000].decode(errors="replace"), _INPUT_EXCERPT)
    if call.tool == Tool.DELEGATE:
        call.call_id = block.id[:100]
    wanted = call.tool not in (Tool.MCP, Tool.OTHER)
    describe(call, (decode_part(block.input, _INPUT) if wanted else None) or {})


def describe(call: CallRow, given: Input) -> None:
    """Fill in a call's target, steps and excerpts from the tool's input."""
    if call.tool == Tool.SHELL:
        call.target, call.steps, call.step = _shell(call.name, _text(given, "command")[: 2 * _PARSED_COMMAND])
        return
    call.target = _target(_target_text(call.tool, given))
    if call.tool == Tool.EDIT:
        edits = given.get("edits")
        edit = edits[0] if isinstance(edits, list) and edits and isinstance(edits[0], dict) else given
        call.old, call.new = changed_parts(_text(edit, "old_string"), _text(edit, "new_string", "new_source"))
    elif call.tool in (Tool.WRITE, Tool.DELEGATE, Tool.SKILL):
        call.new = excerpt(_text(given, "content", "description", "args"), _INPUT_EXCERPT)
    call.step = tool_step(call.tool, call.name, call.target).name


@lru_cache(maxsize=1024)
def _shell(name: str, command: str) -> tuple[str, str, str]:
    command = excerpt(command.strip(), _PARSED_COMMAND)
    steps = powershell_steps(command) if name == "PowerShell" else bash_steps(command)
    return command[:_STORED_COMMAND], encode_steps(steps), main_step(steps)


@lru_cache(maxsize=1024)
def _target(text: str) -> str:
    return excerpt(text, _TARGET)


def _target_text(tool: str, given: Input) -> str:
    if tool == Tool.DELEGATE:
        return _text(given, "subagent_type") or "general-purpose"
    if tool == Tool.SKILL:
        return _text(given, "skill", "command").strip().lstrip("/").partition(" ")[0]
    if tool == Tool.PLAN:
        return plan_title(_text(given, "plan"))
    if tool == Tool.QUESTION:
        questions = given.get("questions")
        asked = questions if isinstance(questions, list) else []
        return " ".join(_text(each, "question") for each in asked if isinstance(each, dict))
    return _text(given, "file_path", "notebook_path", "pattern", "url", "query", "path")[:2000]


def _text(given: Input, *names: str) -> str:
    for name in names:
        if isinstance(value := given.get(name), str):
            return value
    return ""
