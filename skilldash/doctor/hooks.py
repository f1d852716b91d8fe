"""The hooks, their spool and their worker."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ingest import clock
from ingest.folders import data_folder
from ingest.hooks.hook import SPOOL, is_minimal
from ingest.hooks.silencing import profile_in
from ingest.hooks.spool import silenced_hooks, waiting_notes
from ingest.hooks.waking import LOG
from ingest.models import Session
from skilldash.doctor.findings import Finding, Level
from skilldash.doctor.trial import notes_an_opt_out, runnable_hooks, spool_fault, unusable_worker_files
from skilldash.failures import EXPECTED
from skilldash.hooks import HookState, hook_state
from skilldash.usage.wording import counted
from skilldash.worker import FAILED

AREA = "Hooks"
_INSTALL = "Run `skilldash hooks install`."
_OVERDUE = 15 * clock.MINUTE


def check_hooks(now: int, *, thorough: bool = False) -> Iterator[Finding]:
    """`thorough` runs the registered hook."""
    state, local = hook_state(), hook_state(Path.cwd())
    if local.events and not state.events and not state.problem:
        state = local
    obstacles = list(_obstacles())
    if not obstacles or not state.events or state.silenced:
        yield _registration(state, thorough)
    yield from obstacles
    if _wants_opt_out(Path.cwd()) and (not state.events or state.silenced):
        message = "SKILLDASH_HOOK_PROFILE=minimal has no effect without a hook, so those sessions are still read."
        yield Finding(AREA, Level.BAD, message, _INSTALL)
    yield from _worker(now)
    if not state.silenced:
        yield from _silenced_projects()


def _registration(state: HookState, thorough: bool) -> Finding:
    if state.problem:
        return Finding(AREA, Level.BAD, state.sentence, "Mend the file: Claude Code cannot read it either.")
    if state.missing:
        why = "Without them, history that Claude Code deletes between two of your visits is lost."
        return Finding(AREA, Level.WARN, f"{state.sentence} {why}", _INSTALL)
    if state.silenced:
        return Finding(AREA, Level.WARN, state.sentence, "Take that setting out.")
    tried = runnable_hooks(state.path) if thorough else set()
    if not all(map(notes_an_opt_out, tried)):
        message = f"The hook in {state.path} was run and noted nothing, so no session can opt out."
        return Finding(AREA, Level.BAD, message, f"Check that the data folder has room. {_INSTALL}")
    if state.outdated:
        return Finding(AREA, Level.WARN, state.sentence, _INSTALL)
    ran = " The hook was run, and noted an opt-out." if tried else " They are your own commands, and were not run."
    return Finding(AREA, Level.GOOD, state.sentence + ran * thorough)


def _obstacles() -> Iterator[Finding]:
    """The hook is tried in a folder of its own, which shows nothing of these."""
    if fault := spool_fault():
        message = f"The hook cannot leave its notes in {data_folder() / SPOOL}: {fault}."
        yield Finding(
            AREA, Level.BAD, message, "Make it a folder that your user can read and write, on a disk with room."
        )
    for path in unusable_worker_files():
        message = f"The hook cannot write to {path}, so nothing is read in the background."
        yield Finding(AREA, Level.BAD, message, "Delete it; the hook makes a new one.")


def _wants_opt_out(folder: Path) -> bool:
    return is_minimal(os.environ.get("SKILLDASH_HOOK_PROFILE")) or is_minimal(profile_in(folder))


def _silenced_projects() -> Iterator[Finding]:
    folders = [str(Path.cwd())]
    with suppress(*EXPECTED):  # A database that does not open is a finding of its own.
        folders += Session.objects.listed().values_list("cwd", flat=True).distinct()
    for folder, message in silenced_hooks(folders).items():
        level = Level.BAD if _wants_opt_out(Path(folder)) else Level.WARN
        yield Finding(AREA, level, message, "Take that setting out, or exclude the project.")


def _worker(now: int) -> Iterator[Finding]:
    """A failure in the log matters only while its events are still waiting."""
    log, notes = data_folder() / LOG, waiting_notes()
    lines = log.read_text(encoding="utf-8", errors="replace").splitlines() if os.path.isfile(log) else []
    crashed = any(line.startswith("Traceback") for line in lines)
    if crashed or (notes and lines and lines[-1].startswith(FAILED)):
        message = f"The last run in the background stopped: {lines[-1].removeprefix(FAILED).strip()}"
        yield Finding(AREA, Level.BAD, message, f"Run `skilldash discover` to try again; {log} has the details.")
    elif overdue := [note for note in notes if _written_at(note) < now - _OVERDUE]:
        message = f"{counted(len(overdue), 'event')} from hooks waited in vain to be read."
        yield Finding(AREA, Level.WARN, message, "Run `skilldash ingest`.")


def _written_at(note: Path) -> int:
    """From its name, since the worker may take the file away at any moment."""
    nanoseconds = note.name.partition("-")[0]
    return int(nanoseconds) // 1_000_000 if nanoseconds.isdecimal() else 0
