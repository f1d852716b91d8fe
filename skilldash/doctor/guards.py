"""The installed guards."""

from collections.abc import Iterator
from pathlib import Path

from ingest.guards.installed import InstalledGuard, guards_in
from skilldash.doctor.findings import Finding, Level
from skilldash.failures import EXPECTED, explain
from skilldash.guards.catalogue import installed_guards, journalled_folders
from skilldash.guards.health import MOVED, defect_of, is_ours, trial

AREA = "Guards"
_REMEDY = "Mend or remove it under Guards, in the dashboard's Library."


def check_guards(*, thorough: bool) -> Iterator[Finding]:
    """`thorough` runs each one."""
    for folder in sorted(journalled_folders()):
        try:
            guards_in(Path(folder))
        except EXPECTED as error:
            problem = explain(error).removesuffix(" It was not changed.")
            yield Finding(AREA, Level.BAD, f"No guard runs in {folder}. {problem}", "Mend that file.")
    yield from (
        _finding(installed, thorough) for installed in installed_guards() if installed.entries or defect_of(installed)
    )


def _finding(installed: InstalledGuard, thorough: bool) -> Finding:
    subject, guard, defect = f"{installed.name} in {installed.project}", installed.guard, defect_of(installed)
    if not guard or defect not in ("", MOVED):
        return Finding(AREA, Level.BAD, f"{subject} is dead. {defect}", _REMEDY)
    if not is_ours(installed):
        return Finding(AREA, Level.WARN, f"{subject} was not run: skilldash did not write its command.", _REMEDY)
    if thorough and (failure := trial(installed, guard)):
        return Finding(AREA, Level.BAD, f"{subject} is dead. {failure}", _REMEDY)
    if defect:
        return Finding(AREA, Level.WARN, f"{subject}: {defect}", _REMEDY)
    did = f"was run, and {'stopped' if guard.mode == 'stop' else 'gave its reminder for'} `{guard.commands[0]}`"
    return Finding(AREA, Level.GOOD, f"{subject} {did if thorough else 'is installed'}.")
