"""A project's guards: their files, and their entries in its personal settings."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from ingest.errors import UserError
from ingest.guards.entries import FOLDER, SUFFIX, Entry, conditions, guard_path, guard_program, registered
from ingest.guards.guard import Guard, parse_guard
from ingest.hooks.registration import read_settings, settings_path
from ingest.installed.files import read_start


@dataclass(frozen=True)
class InstalledGuard:
    project: Path
    name: str
    entries: list[Entry]  # None once it has been removed. Its file stays, so that it can be put back.
    guard: Guard | None
    problem: str = ""  # Why its file cannot be used.

    @property
    def path(self) -> Path:
        return guard_path(self.project, self.name)

    @property
    def id(self) -> str:
        return hashlib.sha256(ascii(str(self.path)).encode()).hexdigest()[:12]

    @property
    def is_started(self) -> bool:
        """Whether the client would start it for each of its commands."""
        present = {each.condition for each in self.entries if each.tools in ("Bash", "", "*")}
        return "" in present or (self.guard is not None and present.issuperset(conditions(self.guard)))

    @property
    def is_current(self) -> bool:
        """Whether it names this interpreter, this installation and this folder, in a form that the client has."""
        return all(map(guard_program(self.path).is_started_by, {each.launch for each in self.entries}))


def guards_in(project: Path) -> list[InstalledGuard]:
    entries = registered(read_settings(settings_path(project)))
    filed = (path.name.removesuffix(SUFFIX) for path in (project / FOLDER).glob(f"no-*{SUFFIX}"))
    return [
        InstalledGuard(project, name, entries.get(name, []), *_read(guard_path(project, name)))
        for name in sorted({*entries, *filed})
    ]


def _read(path: Path) -> tuple[Guard | None, str]:
    try:
        return parse_guard(read_start(path).decode("utf-8-sig", "replace")), ""
    except OSError as error:
        return None, f"Cannot read {path}: {error.strerror}."
    except UserError as error:
        return None, str(error)
