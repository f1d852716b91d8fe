"""OpenCode's calls. A part holds one with its result."""

from ingest.batch import CallRow
from ingest.clients.opencode.records import CallState
from ingest.clients.rows import Rows, note_subagent
from ingest.transcripts.decoding import decode_text
from ingest.vocabulary import MCP_PREFIX, RELAYING, Arrival, Outcome, Tool

_TOOLS = {
    "bash": Tool.SHELL,
    "read": Tool.READ,
    **dict.fromkeys(("edit", "multiedit", "apply_patch", "patch"), Tool.EDIT),
    "write": Tool.WRITE,
    "grep": Tool.SEARCH,
    **dict.fromkeys(("glob", "list"), Tool.FIND),
    **dict.fromkeys(("webfetch", "websearch", "codesearch"), Tool.FETCH),
    "task": Tool.DELEGATE,
    "skill": Tool.SKILL,
    "question": Tool.QUESTION,
    "plan_exit": Tool.PLAN,
    "plan_enter": Tool.OTHER,
}
_RENAMED = {
    "filePath": "file_path",
    "oldString": "old_string",
    "newString": "new_string",
    "patchText": "patch",
    "workdir": "folder",
    "name": "skill",
}
_REFUSAL = "The user rejected permission"
_COMMENT = "with the following feedback:"


def read_call(rows: Rows, id: str, name: str, state: CallState, *, aborted: bool) -> None:
    tool = _TOOLS.get(name) or (Tool.MCP if "_" in name else Tool.OTHER)  # A server's tool is `server_tool`.
    given = state.input if tool == Tool.MCP else {_RENAMED.get(key, key): each for key, each in state.input.items()}
    rows.note_time(max(state.time.start, rows.state.at))
    call = rows.call(id, MCP_PREFIX + name.replace("_", "__", 1) if tool == Tool.MCP else name, tool, given)
    if tool == Tool.DELEGATE and state.metadata.session:
        note_subagent(call, state.metadata.session)
    began = rows.state.at
    rows.note_time(state.time.end)
    if state.status == "error":
        _fail(rows, id, call, state.error.removeprefix("Error: "), aborted=aborted)
    elif state.status == "completed":
        _complete(rows, call, state, aborted=aborted)
    elif aborted:
        rows.end(call, Outcome.INTERRUPTED)
    rows.state.at = began


def _complete(rows: Rows, call: CallRow, state: CallState, *, aborted: bool) -> None:
    """A command that failed is `completed` too, and so is a call to a tool that does not exist."""
    wanted = call.tool in (Tool.SHELL, Tool.QUESTION) or call.name == "invalid"
    output = decode_text(state.output) if wanted else ""
    if call.tool != Tool.SHELL:
        rows.end(call, Outcome.FAILED if call.name == "invalid" else Outcome.OK, output)
    elif state.metadata.exit is None and (aborted or "User aborted the command" in output[-200:]):
        rows.end(call, Outcome.INTERRUPTED)
    elif state.metadata.exit is None and "after exceeding timeout" in output[-400:]:
        rows.end(call, Outcome.FAILED, output)
    else:
        rows.exit(call, state.metadata.exit, output)


def _fail(rows: Rows, id: str, call: CallRow, error: str, *, aborted: bool) -> None:
    if error.startswith("The user has specified a rule") or (error.startswith(_REFUSAL) and rows.state.headless):
        rows.end(call, Outcome.DENIED, error.partition(" Here are")[0])
    elif error.startswith((_REFUSAL, "The user dismissed this question")):
        rows.end(call, Outcome.REFUSED)
        if call.tool not in RELAYING:  # Nothing tells a real refusal of these from an imitation.
            rows.typed(id, error.partition(_COMMENT)[2], Arrival.REFUSAL)
    else:
        rows.end(call, Outcome.INTERRUPTED if aborted or "execution aborted" in error[:40] else Outcome.FAILED, error)
