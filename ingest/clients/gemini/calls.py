"""Gemini CLI's calls. Each is written again, whole, whenever it changes."""

import re

from ingest.batch import CallRow
from ingest.clients.gemini.records import ToolCall, answer_of
from ingest.clients.rows import Rows, note_subagent
from ingest.vocabulary import MCP_PREFIX, Outcome, Tool

SKILL_TOOL = "activate_skill"
_TOOLS = {
    "run_shell_command": Tool.SHELL,
    **dict.fromkeys(("read_file", "read_many_files"), Tool.READ),
    "replace": Tool.EDIT,
    "write_file": Tool.WRITE,
    **dict.fromkeys(("grep_search", "search_file_content"), Tool.SEARCH),
    **dict.fromkeys(("glob", "list_directory"), Tool.FIND),
    **dict.fromkeys(("web_fetch", "google_web_search"), Tool.FETCH),
    **dict.fromkeys(("invoke_agent", "delegate_to_agent"), Tool.DELEGATE),
    SKILL_TOOL: Tool.SKILL,
    "ask_user": Tool.QUESTION,
    "exit_plan_mode": Tool.PLAN,
}
_RENAMED = {
    Tool.SHELL: {"dir_path": "folder", "directory": "folder"},
    Tool.READ: {"absolute_path": "file_path"},
    Tool.FIND: {"dir_path": "path"},
    Tool.FETCH: {"prompt": "query"},
    Tool.DELEGATE: {"agent_name": "subagent_type", "prompt": "description"},
    Tool.SKILL: {"name": "skill"},
}
# The client's own lines end the output. It leaves out an exit code of zero.
_ENDING = re.compile(
    r"(?:\nError: .*)?(?:\nExit Code: (?:(-?\d{1,10})|\(none\)))?(?:\nSignal: (?:\(none\)|(\w+)))?"
    r"(?:\nBackground PIDs: .*)?(?:\nProcess Group PGID: .*)?\s*\Z"
)
_UNFINISHED = ("Command is running in background", "Command moved to background")
_TAIL = 600


def read_call(rows: Rows, message: str, given: ToolCall) -> None:
    tool = _TOOLS.get(given.name) or (Tool.MCP if given.name.startswith("mcp_") else Tool.OTHER)
    name = MCP_PREFIX + given.name[4:].replace("_", "__", 1) if tool == Tool.MCP else given.name
    renamed = _RENAMED.get(tool, {})
    call = rows.call(
        f"{message} {given.id}", name, tool, {renamed.get(key, key): each for key, each in given.args.items()}
    )
    if given.agent_id:
        note_subagent(call, given.agent_id)
    began = rows.state.at
    rows.note_time(given.timestamp)
    _end(rows, call, given)
    rows.state.at = began


def _end(rows: Rows, call: CallRow, given: ToolCall) -> None:
    output, error = answer_of(given)
    if given.status == "cancelled":
        rows.end(call, Outcome.REFUSED if "User denied" in error or "did not allow" in error else Outcome.INTERRUPTED)
    elif given.status == "error" or (given.status == "success" and error):
        rows.end(call, Outcome.DENIED if "denied by policy" in error else Outcome.FAILED, error or output)
    elif given.status == "success" and call.tool == Tool.SHELL:
        _exit(rows, call, output)
    elif given.status == "success":
        rows.end(call, Outcome.OK, output)


def _exit(rows: Rows, call: CallRow, output: str) -> None:
    """A command that failed has the status `success` too."""
    output = output.removeprefix("<untrusted_context>\n").removesuffix("\n</untrusted_context>")
    ending = _ENDING.search(output, max(0, len(output) - _TAIL))
    printed = output[: ending.start() if ending else None].partition("Output: ")[2]
    if output.startswith("Command was cancelled by user"):
        rows.end(call, Outcome.INTERRUPTED)
    elif output.startswith("Command was automatically cancelled") or (ending and ending[2]):
        rows.end(call, Outcome.FAILED, output)
    elif ending and ending[1]:
        rows.exit(call, int(ending[1]), printed)
    else:
        rows.exit(call, 0 if "Output: " in output and not output.startswith(_UNFINISHED) else None, printed)
