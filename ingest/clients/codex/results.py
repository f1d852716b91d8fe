"""How Codex's calls end. There is no error flag: an exit code is in the output's header, or in an event, or nowhere."""

import re
from typing import Any

from ingest.batch import BACKGROUND, record_key
from ingest.clients.codex.calls import command_of, skills_read
from ingest.clients.codex.records import Item, Payload, text_of, texts_of
from ingest.clients.codex.state import CodexRows, OpenCall
from ingest.clients.rows import note_subagent
from ingest.transcripts.decoding import decode_object
from ingest.vocabulary import EventKind, Outcome, Route, Tool

_HEADER = re.compile(r"(?:(?!Output:\n)[^\n]{0,2000}\n){1,7}Output:(?:\n|$)")
_EXIT = re.compile(r"^(?:Exit code:|Process exited with code) (-?\d{1,10})$", re.MULTILINE)
_RUNNING = re.compile(r"^(?:Process running with session|Script running with (cell)) ID (\w{1,20})$", re.MULTILINE)
_REFUSED = re.compile(r"[^\n]{0,200}rejected by user")
_DENIED = re.compile(r"(?:patch rejected|approval policy is|[^\n]{0,300}(?:Rejected\(|blocked by policy))")
_FAILED = (
    "apply_patch verification failed",
    "failed to parse",
    "unsupported call",
    "execution error",
    "failed in sandbox",
)
_FINAL = (Outcome.FAILED, Outcome.INTERRUPTED, Outcome.REFUSED, Outcome.DENIED)
_MOST_RUNNING = 60


def read_output(rows: CodexRows, payload: Payload) -> None:
    state, id = rows.state, payload.call_id or ""
    if not (held := state.held.get(id)):
        return
    texts = texts_of(payload.output) or [""]
    held.returned = True
    if outcome := _stopped(texts[0]):
        _settle(rows, held, outcome, "\n".join(texts))
    elif held.polls:  # What it learns is the result of the call that it waits on.
        _settle(rows, held, Outcome.UNKNOWN)
        _read_polled(rows, id, held, texts)
    elif held.is_script:
        _read_script(rows, id, held, texts)
    elif held.row.tool in (Tool.SHELL, Tool.EDIT):
        _read_command(rows, id, held, "\n".join(texts))
    else:
        _read_other(rows, held, "\n".join(texts))
    _release(rows, id)


def read_execution(rows: CodexRows, id: str, turn: str, item: Item) -> None:
    """A command has finished, or was declined. Under a script its id matches no call, and it can come turns later."""
    state, command = rows.state, command_of(item.command)
    if id not in state.held:
        id = _script_of(rows, turn, record_key(command)) if id.startswith("exec-") else ""
    if not (held := state.held.get(id)):
        return
    if held.is_script:
        _note_command(rows, held, command)
    if text_of(item.status) == "declined":
        _settle(rows, held, Outcome.REFUSED)
    elif item.exit_code is not None:
        _exited(rows, held, item.exit_code, text_of(item.aggregated_output))
    _release(rows, id)


def read_patched(rows: CodexRows, id: str, turn: str, status: str) -> None:
    id = id if id in rows.state.held else _script_of(rows, turn, 0) if id.startswith("exec-") else ""
    if (held := rows.state.held.get(id)) and status == "declined":
        _settle(rows, held, Outcome.REFUSED)
    elif held and held.is_script:  # The output of a plain call says more.
        _exited(rows, held, int(status != "completed"), "")


def read_started(rows: CodexRows, id: str, agent: str) -> None:
    if held := rows.state.held.get(id):
        note_subagent(held.row, agent, BACKGROUND)
        rows.batch.calls[held.row.key] = held.row


def _stopped(text: str) -> Outcome | None:
    if text.startswith("aborted") or text.partition("\n")[2].startswith("aborted by user"):
        return Outcome.INTERRUPTED
    if text.startswith("{") or _HEADER.match(text):
        return None
    return Outcome.REFUSED if _REFUSED.match(text) else Outcome.DENIED if _DENIED.match(text) else None


def _read_command(rows: CodexRows, id: str, held: OpenCall, text: str) -> None:
    if held.row.outcome not in (Outcome.PENDING, Outcome.UNKNOWN):
        return
    header = found[0] if (found := _HEADER.match(text)) else ""
    reported = _as_object(text) if not header else {}
    metadata = reported.get("metadata")
    if code := _EXIT.search(header):
        _exited(rows, held, int(code[1]), text[len(header) :])
    elif isinstance(metadata, dict) and isinstance(metadata.get("exit_code"), int):
        _exited(rows, held, metadata["exit_code"], str(reported.get("output") or ""))
    elif running := _RUNNING.search(header):
        _wait_for(rows, f"process {running[2]}", id)
        _settle(rows, held, Outcome.UNKNOWN)
    elif text.startswith("Success."):
        _settle(rows, held, Outcome.OK)
    else:
        _settle(rows, held, Outcome.FAILED if text.startswith(_FAILED) else Outcome.UNKNOWN, text)


def _read_script(rows: CodexRows, id: str, held: OpenCall, texts: list[str]) -> None:
    """`Script completed` says nothing of its commands. Their codes are known only where it printed their results."""
    header = found[0] if (found := _HEADER.match(texts[0])) else ""
    printed = [texts[0][len(header) :], *texts[1:]]
    if header.startswith("Script failed"):
        error = "\n".join(printed).strip().removeprefix("Script error:\n")
        _settle(rows, held, Outcome.REFUSED if _REFUSED.match(error) else Outcome.FAILED, error)
        return
    if running := _RUNNING.search(header):
        _wait_for(rows, f"cell {running[2]}", id)
    results = [_as_object(text) for text in printed if text.startswith('{"chunk_id"')]
    for result in results:
        if isinstance(result.get("session_id"), int):
            _wait_for(rows, f"process {result['session_id']}", id)
    ended = [each for each in results if isinstance(each.get("exit_code"), int)]
    if len(ended) >= held.unreported or any(each["exit_code"] for each in ended):
        for result in ended:
            _exited(rows, held, result["exit_code"], str(result.get("output") or ""))
    if held.row.outcome == Outcome.PENDING or (held.row.outcome == Outcome.UNKNOWN and not held.row.output):
        _settle(rows, held, Outcome.UNKNOWN, "" if results else "\n".join(printed))


def _read_polled(rows: CodexRows, id: str, poll: OpenCall, texts: list[str]) -> None:
    if poll.is_script and (running := _RUNNING.search(texts[0][:200])):
        _wait_for(rows, f"cell {running[2]}", id)
    owner = rows.state.running.get(poll.polls, "")
    if not (held := rows.state.held.get(owner)):
        return
    if held.polls:
        if held.polls.startswith("process"):
            _read_polled(rows, owner, held, texts)
    elif held.is_script or poll.is_script:
        _read_script(rows, owner, held, texts)
    else:
        _read_command(rows, owner, held, "\n".join(texts))
    _release(rows, owner)


def _read_other(rows: CodexRows, held: OpenCall, text: str) -> None:
    reported = _as_object(text)
    if held.row.tool == Tool.DELEGATE:
        if isinstance(agent := reported.get("agent_id"), str) or not held.row.run:
            note_subagent(held.row, agent if isinstance(agent, str) else "", BACKGROUND)
        _settle(rows, held, Outcome.OK if reported else Outcome.FAILED, text)
    elif held.row.tool == Tool.QUESTION and isinstance(answers := reported.get("answers"), dict):
        chosen = (each.get("answers") for each in answers.values() if isinstance(each, dict))
        _settle(
            rows, held, Outcome.OK, "; ".join(str(one) for each in chosen if isinstance(each, list) for one in each)
        )
    else:
        _settle(rows, held, Outcome.FAILED if text.startswith(_FAILED) else Outcome.UNKNOWN, text)


def _script_of(rows: CodexRows, turn: str, command: int) -> str:
    """Of the turn's scripts: the first that spells out the command, or else the latest that can have run it."""
    scripts = [(id, each) for id, each in rows.state.held.items() if each.is_script and each.turn == turn]
    spelling = [id for id, each in scripts if command in each.awaited]
    unfinished = [id for id, each in scripts if not each.returned or not each.literal]
    return next(iter(spelling + unfinished[::-1]), "")


def _note_command(rows: CodexRows, held: OpenCall, command: str) -> None:
    if (checksum := record_key(command)) in held.awaited:
        held.awaited.remove(checksum)
    elif not held.literal and held.row.tool == Tool.SHELL:
        rows.describe(held.row, {"command": f"{held.row.target}\n{rows.local(command)}"})
        held.skills = skills_read(held)


def _exited(rows: CodexRows, held: OpenCall, code: int, output: str) -> None:
    """A script has succeeded once all its commands have."""
    held.unreported -= 1
    if held.row.outcome in _FINAL:
        return
    signs = held.row.output if held.is_script and held.row.outcome != Outcome.PENDING and not code else ""
    rows.exit(held.row, code or (None if held.unreported > 0 else 0), rows.local(output))
    held.row.output = held.row.output or signs
    _note_skills(rows, held)


def _settle(rows: CodexRows, held: OpenCall, outcome: Outcome, output: str = "") -> None:
    """A refusal is first reported as an interruption, and a command may finish after either."""
    if held.row.outcome not in _FINAL or outcome == Outcome.REFUSED:
        rows.end(held.row, outcome, rows.local(output))
        _note_skills(rows, held)


def _note_skills(rows: CodexRows, held: OpenCall) -> None:
    if held.skills and held.row.outcome not in _FINAL:
        now, rows.state.at = rows.state.at, held.row.at
        for name in held.skills:
            rows.event(str(held.row.key), EventKind.SKILL, name, Route.AGENT if rows.agent else Route.MODEL)
        rows.state.at, held.skills = now, []


def _wait_for(rows: CodexRows, process: str, id: str) -> None:
    running = rows.state.running
    running[process] = id
    if len(running) > _MOST_RUNNING:
        del running[next(iter(running))]


def _release(rows: CodexRows, id: str) -> None:
    """Let go of a call about which nothing more can be learnt."""
    held = rows.state.held.get(id)
    if not held or not held.returned or held.row.outcome == Outcome.INTERRUPTED:
        return
    waited_on = held.row.outcome == Outcome.UNKNOWN and id in rows.state.running.values()
    if not waited_on and not (held.is_script and held.unreported > 0):
        del rows.state.held[id]


def _as_object(text: str) -> dict[str, Any]:
    return decode_object(text.encode()) if text.startswith("{") else {}
