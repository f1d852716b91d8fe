"""The guard itself. It answers in JSON and always exits 0, so that nothing but a match can block a call."""

import os
import sys

from ingest.guards.matching import Matcher
from ingest.hooks.payloads import Payload, decode, quoted, read_payload, text_of

_PATIENCE = 3.0


def main() -> None:
    """What the registered command runs. Its second argument is the guard's file."""
    try:
        name = os.path.basename(sys.argv[2]).partition(".")[0]
        os.write(1, answer(name, _read_guard(sys.argv[2]), read_payload(_PATIENCE) or {}).encode())
    finally:
        os._exit(0)


def stop_notice(name: str) -> str:
    """By these words a stopped call is known in a transcript."""
    return f"The skilldash guard {name} stopped this command."


def answer(name: str, guard: Payload, payload: Payload) -> str:
    given = payload.get("tool_input")
    line = text_of(given, "command") if isinstance(given, dict) and payload.get("tool_name") == "Bash" else ""
    if not Matcher(_texts(guard, "commands"), _texts(guard, "allowed")).find(line):
        return ""
    rule = f"The user's rule: {text_of(guard, 'message')}"
    if guard.get("mode") == "stop":
        reason = quoted(f"{stop_notice(name)} No part of it was run. {rule}")
        said = f'"permissionDecision":"deny","permissionDecisionReason":{reason}'
    else:  # With no decision, the usual permission check follows. "allow" would skip it.
        reminder = f"The skilldash guard {name} did not stop this command, but it breaks a rule. {rule}"
        said = f'"additionalContext":{quoted(reminder)}'
    return f'{{"hookSpecificOutput":{{"hookEventName":"PreToolUse",{said}}}}}\n'


def _read_guard(path: str) -> Payload:
    if not os.path.exists(path):  # The project has moved, or the files were downloaded.
        path = os.path.join(os.environ["CLAUDE_PROJECT_DIR"], ".claude", "guards", os.path.basename(path))
    with open(path, "rb") as file:
        return decode(file.read()) or {}


def _texts(guard: Payload, key: str) -> list[str]:
    texts = guard.get(key, [])
    if not isinstance(texts, list):
        raise TypeError(key)
    return texts
