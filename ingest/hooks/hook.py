"""The hook itself. It never fails and never keeps the client waiting."""

import os
import sys
import time

from ingest.hooks.payloads import Payload, encode, read_payload, text_of
from ingest.hooks.waking import wake_worker

SPOOL = "spool"
PATIENCE = 3.0
# The client copies this message into the transcript, where it stands in for the note. Its words never change.
UNNOTED_OPT_OUT = "skilldash could not save this session's opt-out"
# Prompts and tool input stay out of the spool: the transcript has them, and its reader removes secrets.
_NOTED = ("hook_event_name", "session_id", "transcript_path", "source", "reason")
_MAX_FIELD = 4096


def main() -> None:
    """What the registered command runs. Its second argument is the data folder at the time of installing."""
    if payload := read_payload(PATIENCE):
        handle(payload, os.path.abspath(os.path.expanduser(os.environ.get("SKILLDASH_HOME") or sys.argv[2])))
    os._exit(0)  # Tearing the interpreter down would add a tenth to the run.


def is_minimal(profile: str | None) -> bool:
    return (profile or "").strip().lower() == "minimal"


def handle(payload: Payload, home: str) -> None:
    try:
        if not (note := _note(payload)):
            return
        _leave(note, home)
        wake_worker(home)
        if note.get("hook_event_name") == "SessionStart" and note.get("source") != "compact":
            _show_notice(home, text_of(payload, "cwd"))
    except Exception:  # A full disk is for `doctor` to report. Transcripts hold all that matters.
        return


def _note(payload: Payload) -> dict[str, str]:
    if not (session := text_of(payload, "session_id")[:_MAX_FIELD]):
        return {}
    if is_minimal(os.environ.get("SKILLDASH_HOOK_PROFILE")):
        # What a fork copied from before its start belongs to a session that did not opt out.
        forked = text_of(payload, "source") == "fork"
        return {"session_id": session, "opt_out": "true", **({"source": "fork"} if forked else {})}
    return {name: text[:_MAX_FIELD] for name in _NOTED if (text := text_of(payload, name))}


def _leave(note: dict[str, str], home: str) -> None:
    try:
        _spool(note, home)
    except OSError:
        if "opt_out" not in note:
            raise
        _opt_out_without_room(note, home)


def _opt_out_without_room(note: dict[str, str], home: str) -> None:
    """A full disk often has room for an empty file, whose name then says it all."""
    name = f"{time.time_ns()}-{os.getpid()}-{note.get('source', '')}-{note['session_id'].encode().hex()}.json"
    try:
        os.close(os.open(os.path.join(home, SPOOL, name), os.O_WRONLY | os.O_CREAT, 0o600))
    except OSError as error:
        said = f"{UNNOTED_OPT_OUT} in {home}: {error.strerror}. This line keeps it out instead. Run `skilldash doctor`."
        os.write(1, encode({"systemMessage": said}))


def _spool(note: dict[str, str], home: str) -> None:
    """A file for each note, renamed into place: writers need no lock, and the reader never sees half of one."""
    folder = os.path.join(home, SPOOL)
    if not os.path.isdir(folder):
        os.makedirs(home, mode=0o700, exist_ok=True)
        os.makedirs(folder, mode=0o700, exist_ok=True)
    now = time.time_ns()
    path = os.path.join(folder, f"{now}-{os.getpid()}")
    with open(os.open(f"{path}.part", os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
        file.write(encode({"at": str(now // 1_000_000), **note}))
    os.replace(f"{path}.part", f"{path}.json")


def _show_notice(home: str, cwd: str) -> None:
    from ingest.hooks.notice import due_notice

    if line := due_notice(home, cwd):
        os.write(1, encode({"systemMessage": line}))  # Plain text would go to the model.
