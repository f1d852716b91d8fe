"""A `tool_use` block as a call."""

from functools import lru_cache
from typing import Any

from msgspec.json import Decoder

from ingest.batch import CallRow
from ingest.excerpts import MAX_INPUT, changed_parts, input_excerpt
from ingest.redaction import excerpt
from ingest.secrets.paths import masked_path
from ingest.steps import encode_steps, main_step, tool_step
from ingest.steps.bash import bash_steps
from ingest.steps.powershell import powershell_steps
from ingest.transcripts.decoding import decode_part
from ingest.transcripts.prose import added_lines, is_instruction_file, message_form
from ingest.transcripts.records import Block
from ingest.transcripts.words import plan_title
from ingest.vocabulary import MCP_PREFIX, Tool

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
STORED_COMMAND = 1000
_TARGET = 300
_DESCRIPTION = 160

Input = dict[str, Any]


def tool_of(name: str) -> Tool:
    return _TOOLS.get(name) or (Tool.MCP if name.startswith(MCP_PREFIX) else Tool.OTHER)


def describe_block(call: CallRow, block: Block) -> None:
    if call.tool == Tool.MCP:
        call.new = input_excerpt(bytes(block.input))
    if call.tool == Tool.DELEGATE:
        call.call_id = block.id[:100]
    wanted = call.tool not in (Tool.MCP, Tool.OTHER)
    describe(call, (decode_part(block.input, _INPUT) if wanted else None) or {})


def describe(call: CallRow, given: Input) -> None:
    """Fill in a call's target, steps and excerpts from the tool's input. Other readers rename theirs to these keys."""
    if call.tool == Tool.SHELL:
        command = _text(given, "command")[: 2 * _PARSED_COMMAND]
        call.target, call.steps, call.step, call.prose = _shell(call.name, command)
        call.description, call.parameters = excerpt(_text(given, "description"), _DESCRIPTION), _parameters(given)
        return
    call.target = _target(_target_text(call.tool, given))
    if call.tool in (Tool.EDIT, Tool.WRITE) and is_instruction_file(call.target):
        call.prose = added_lines(_edits(given))
    if call.tool == Tool.EDIT:
        call.old, call.new = changed_parts(*_edits(given)[0])
    elif call.tool in (Tool.WRITE, Tool.DELEGATE, Tool.SKILL):
        call.new = excerpt(_text(given, "content", "description", "args"), MAX_INPUT)
    call.step = tool_step(call.tool, call.name, call.target).name


def _edits(given: Input) -> list[tuple[str, str]]:
    """The old and the new text of each. There is at least one."""
    listed = given.get("edits")
    edits = [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []
    return [
        (_text(each, "old_string"), _text(each, "new_string", "new_source", "content")) for each in edits or [given]
    ]


def _parameters(given: Input) -> str:
    """Flags and numbers only, of those that are set."""
    values = (f"{name}={value}".replace("True", "true") for name, value in given.items() if _is_setting(value))
    return excerpt(" ".join(sorted(values)), _DESCRIPTION)


def _is_setting(value: object) -> bool:
    return isinstance(value, int | float) and bool(value)


@lru_cache(maxsize=1024)
def _shell(name: str, command: str) -> tuple[str, str, str, str]:
    command = excerpt(command.strip(), _PARSED_COMMAND)
    steps = powershell_steps(command) if name == "PowerShell" else bash_steps(command)
    publishes = any(step.name.startswith(("git commit", "gh pr", "glab mr")) for step in steps)
    return command[:STORED_COMMAND], encode_steps(steps), main_step(steps), message_form(command) if publishes else ""


@lru_cache(maxsize=1024)
def _target(text: str) -> str:
    """A file's folder is masked as its project's is, so that the one is still found inside the other."""
    return excerpt(masked_path(text), _TARGET)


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
