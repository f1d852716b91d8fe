"""Codex's calls, as they begin."""

import re
import shlex
from typing import Any

from msgspec import Raw

from ingest.batch import record_key
from ingest.clients.codex.files import codex_home
from ingest.clients.codex.records import Payload, text_of
from ingest.clients.codex.scripts import parse_script
from ingest.clients.codex.state import CodexRows, OpenCall
from ingest.steps import decode_steps
from ingest.steps.programs import READS
from ingest.transcripts.decoding import ANY, decode_object, decode_part
from ingest.transcripts.tool_uses import Input
from ingest.vocabulary import MCP_PREFIX, Outcome, Tool

_TOOLS = {
    **dict.fromkeys(("shell", "shell_command", "exec_command", "local_shell", "container.exec"), Tool.SHELL),
    **dict.fromkeys(("read_file", "view_image"), Tool.READ),
    "apply_patch": Tool.EDIT,
    "grep_files": Tool.SEARCH,
    "list_dir": Tool.FIND,
    "web_search": Tool.FETCH,
    "web__run": Tool.FETCH,
    "spawn_agent": Tool.DELEGATE,
    "request_user_input": Tool.QUESTION,
}
_SEARCH_ENDS = {"completed": Outcome.OK, "failed": Outcome.FAILED}
_SKILL_FILE = re.compile(r"""(?<![^\s"'])([^\s"']*?/)skills/(?:[^\s/]+/)*([\w.-]+)/SKILL\.md""")
_MOST_HELD = 60


def open_call(rows: CodexRows, payload: Payload) -> None:
    id, name = payload.call_id or payload.id or rows.next_id(), payload.name or payload.type.removesuffix("_call")
    if payload.namespace and payload.namespace.startswith(MCP_PREFIX):
        name = f"{payload.namespace.rstrip('_')}__{name.lstrip('_')}"
    if payload.type != "custom_tool_call":
        raw = text_of(payload.arguments).encode() if payload.type == "function_call" else payload.action
        held = _open(rows, id, name, decode_object(raw))
    elif name == "exec":
        held = _open_script(rows, id, text_of(payload.input))
    else:
        held = _open(rows, id, name, {"input": text_of(payload.input)})
    state = rows.state
    state.reply.has_calls = True
    if payload.type == "web_search_call":  # It has no output.
        rows.end(held.row, _SEARCH_ENDS.get(text_of(payload.status), Outcome.UNKNOWN))
        return
    state.held[id] = held
    if len(state.held) > _MOST_HELD:
        del state.held[next(iter(state.held))]


def command_of(value: Any) -> str:
    """A string, or a program with its arguments, which is usually a shell with a string."""
    if isinstance(value, Raw):
        value = decode_part(value, ANY)
    if not isinstance(value, list):
        return value if isinstance(value, str) else ""
    words = [str(word) for word in value]
    return words[-1] if len(words) > 2 and words[-2] in ("-c", "-lc", "-Command") else shlex.join(words)


def skills_read(held: OpenCall) -> list[str]:
    """There is no skill tool: the model reads the file. One outside the folders that are loaded is not in use."""
    if "SKILL.md" not in held.row.steps:
        return []
    reads = (step.text for step in decode_steps(held.row.steps) if step.name in READS and " -i" not in step.text)
    loaded = re.compile(rf"(?:\.agents|\.codex|{re.escape(str(codex_home()))})/(?!worktrees/)")
    return [name for text in reads for above, name in _SKILL_FILE.findall(text) if loaded.search(above)]


def _open(rows: CodexRows, id: str, name: str, given: Input) -> OpenCall:
    tool = _TOOLS.get(name) or (Tool.MCP if name.startswith(MCP_PREFIX) else Tool.OTHER)
    held = OpenCall(rows.call(id, name, tool, _translated(rows, tool, given)), rows.state.turn)
    held.skills = skills_read(held)
    if name in ("write_stdin", "wait"):
        held.polls = f"process {given['session_id']}" if "session_id" in given else f"cell {given.get('cell_id')}"
        held.polls = held.polls[:40]
    return held


def _open_script(rows: CodexRows, id: str, source: str) -> OpenCall:
    """One call, which goes by the tool that it uses."""
    script = parse_script(source)
    working = [each for each in ("exec_command", "shell_command", "apply_patch") if each in script.tools]
    given = {**script.arguments, "cmd": "\n".join(script.commands), "input": script.patch}
    held = _open(rows, id, next(iter(working + script.tools), "exec"), given)
    held.is_script, held.awaited = True, list(map(record_key, script.commands))
    commands = script.tools.count("exec_command") + script.tools.count("shell_command")
    held.literal = len(script.commands) >= commands
    held.unreported = max(commands, len(script.commands)) + script.tools.count("apply_patch")
    return held


def _translated(rows: CodexRows, tool: Tool, given: Input) -> Input:
    if tool == Tool.SHELL:
        escalated = given.get("sandbox_permissions") == "require_escalated" or given.get("with_escalated_permissions")
        return {
            "command": rows.local(command_of(given.get("cmd") or given.get("command"))),
            "description": given.get("justification"),
            "folder": rows.local(str(given.get("workdir") or "")),
            "require_escalated": bool(escalated),
        }
    if tool == Tool.EDIT:
        return {"patch": rows.local(str(given.get("input") or ""))}
    if tool == Tool.DELEGATE:
        task = given.get("task_name") or given.get("message")
        return {"subagent_type": given.get("agent_type") or "default", "description": task}
    return given
