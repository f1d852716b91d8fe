"""One call to the user's own Claude Code, with no tools, no customisations and no transcript."""

import atexit
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from detection.asking.reply import SCHEMA, shown
from ingest.config import Config
from ingest.errors import UserError
from ingest.folders import private_folder

CLIENT_VARIABLE = "SKILLDASH_CLAUDE"
_FOLDER = "asking"
_ISOLATED = (
    "--safe-mode",
    "--tools",
    "",
    "--strict-mcp-config",
    "--disable-slash-commands",
    "--no-session-persistence",
)
# The client attaches the file behind any `@path` in a prompt, so the brief goes in as the system prompt's file.
PROMPT = "Do the task that you were given above, and answer in the shape that it asks for."
_POLL_SECONDS = 0.2
_SIGNED_OUT = re.compile(r"(?i)not logged in|/login|invalid api key|authenticat|oauth token")
_OTHER_WAY = "`skilldash ask --brief` prints the brief for any other model."


class Answer(NamedTuple):
    reply: object = None
    cost_usd: float | None = None
    problem: str = ""


class Cancelled(Exception):
    pass


def find_client() -> str:
    named = os.environ.get(CLIENT_VARIABLE, "")
    if found := shutil.which(os.path.expanduser(named) or "claude"):
        return os.path.abspath(found)
    where = f"at {named}" if named else "on the PATH"
    raise UserError(
        f"Claude Code was not found {where}. Install it, or set {CLIENT_VARIABLE} to its path. {_OTHER_WAY}"
    )


def call_client(brief: str, config: Config, wanted: Callable[[], bool]) -> Answer:
    """Only one runs at a time. `wanted` is asked five times a second whether to go on."""
    clear_leftovers()
    with TemporaryDirectory(dir=private_folder(_FOLDER), ignore_cleanup_errors=True) as scratch:
        file, empty = Path(scratch, "brief.md"), Path(scratch, "empty")
        file.write_bytes(brief.encode())
        empty.mkdir()
        command = [find_client(), "-p", *_ISOLATED, "--output-format", "json", "--json-schema", json.dumps(SCHEMA)]
        command += ["--max-budget-usd", f"{config.ask_budget_usd:g}", "--system-prompt-file", str(file)]
        try:
            status, output, errors = _run(command, empty, config.ask_timeout_seconds, wanted)
        except TimeoutError:
            seconds = config.ask_timeout_seconds
            return Answer(problem=f"Claude gave no answer in {seconds} s and was stopped. Raise ask_timeout_seconds.")
    return _answer(status, output, errors, config)


def clear_leftovers() -> None:
    """A process that was killed leaves its brief behind."""
    shutil.rmtree(private_folder() / _FOLDER, ignore_errors=True)


def _run(command: list[str], folder: Path, seconds: int, wanted: Callable[[], bool]) -> tuple[int, str, str]:
    """Should a hook run after all, the profile keeps its session from ever being read."""
    environment = {**os.environ, "SKILLDASH_HOOK_PROFILE": "minimal"}
    pipe, deadline = subprocess.PIPE, time.monotonic() + seconds
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=pipe, cwd=folder, env=environment, start_new_session=True
    ) as process:
        atexit.register(stop := partial(_stop, process))
        try:
            prompt: bytes | None = PROMPT.encode()
            while wanted():
                with suppress(subprocess.TimeoutExpired):
                    output, errors = process.communicate(prompt, timeout=_POLL_SECONDS)
                    return process.returncode, output.decode(errors="replace"), errors.decode(errors="replace")
                if time.monotonic() > deadline:
                    raise TimeoutError
                prompt = None
            raise Cancelled
        finally:
            stop()
            atexit.unregister(stop)


def _stop(process: "subprocess.Popen[bytes]") -> None:
    """With whatever it has started, since `claude` is often a wrapper."""
    if process.returncode is None:
        with suppress(OSError):
            if sys.platform == "win32":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGKILL)


def _answer(status: int, output: str, errors: str, config: Config) -> Answer:
    """The client's `subtype` can be "success" after a failure, and its status 0 without an answer."""
    result = _result(output)
    cost = result.get("total_cost_usd")
    answer = Answer(cost_usd=float(cost) if isinstance(cost, int | float) and 0 <= cost < 1e6 else None)
    if not (status or result.get("is_error")) and result.get("structured_output") is not None:
        return answer._replace(reply=result["structured_output"])
    said = shown(str(result.get("result") or result.get("errors") or errors.strip() or output), 200)
    if "budget" in f"{result.get('subtype')} {said * bool(result.get('is_error'))}".lower():
        problem = f"Claude reached the cap of ${config.ask_budget_usd:.2f} before it answered. Raise ask_budget_usd."
    elif not result and re.search(r"(?i)unknown (?:option|argument)|unrecognized", said):
        problem = f"Your Claude Code is too old to be called safely ({said}). Run `claude update`."
    elif "structured_output" in str(result.get("subtype")) or not (status or result.get("is_error")):
        problem = "Claude did not answer in the shape that was asked for. Try again."
    elif _SIGNED_OUT.search(said):
        problem = "Claude Code is signed out. Run `claude auth login`, and try again."
    else:
        problem = f"Claude Code failed: {said.rstrip('.') or f'exit status {status}'}."
    return answer._replace(problem=problem)


def _result(output: str) -> dict[str, Any]:
    """With the client's `verbose` setting it is the last of a list, and a wrapper may print lines before it."""
    for text in (output, output.strip().rpartition("\n")[2]):
        with suppress(ValueError, RecursionError):
            found = json.loads(text)
            if isinstance(found := found[-1] if isinstance(found, list) and found else found, dict):
                return found
    return {}
