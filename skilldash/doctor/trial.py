"""Running the registered hook. It fails in silence, so nothing else shows that it is dead."""

import json
import os
import subprocess
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from ingest.errors import UserError
from ingest.folders import data_folder, private_folder
from ingest.hooks import registration
from ingest.hooks.hook import SPOOL
from ingest.hooks.launch import Launch
from ingest.hooks.notes import read_note
from ingest.hooks.waking import WORKER_FILES, try_worker_lock
from skilldash.failures import EXPECTED
from skilldash.models import Change

_SESSION = "skilldash-doctor"


def runnable_hooks(path: Path) -> set[Launch]:
    """A settings file can come with a repository, so only a command that skilldash wrote is ever run."""
    program = registration.hook_program()
    written = {program.direct, program.in_shell}
    with suppress(*EXPECTED):
        for content in Change.objects.filter(kind=Change.Kind.HOOKS).values_list("after", flat=True):
            with suppress(UserError):
                written.update(registration.launches(registration.parse_settings(bytes(content or b""), path)).values())
    return written.intersection(registration.launches(registration.read_settings(path)).values())


def spool_fault() -> str:
    """Why notes cannot be left in the real spool or found there. The hook makes one that is missing."""
    spool = data_folder() / SPOOL
    try:
        if os.path.lexists(spool):
            os.listdir(spool)
            with TemporaryFile(dir=spool, buffering=0) as file:
                file.write(b"{}")
    except OSError as error:
        return error.strerror or str(error)
    return ""


def unusable_worker_files() -> list[Path]:
    paths = (data_folder() / name for name in WORKER_FILES)
    return [path for path in paths if not (path.is_file() and os.access(path, os.W_OK)) and os.path.lexists(path)]


def notes_an_opt_out(launch: Launch) -> bool:
    """In a folder of its own on the data folder's disk. Holding the worker's lock there keeps it from starting one."""
    payload = json.dumps({"hook_event_name": "SessionStart", "source": "startup", "session_id": _SESSION}).encode()
    with suppress(OSError, subprocess.SubprocessError), TemporaryDirectory(dir=private_folder()) as home:
        lock = try_worker_lock(home)
        try:
            launch.run(payload, Path(home), SKILLDASH_HOME=home, SKILLDASH_HOOK_PROFILE="minimal")
        finally:
            if lock is not None:
                os.close(lock)
        notes = map(read_note, Path(home, SPOOL).glob("*.json"))
        return any(note and note.opt_out and note.session_id == _SESSION for note in notes)
    return False
