"""Installing and removing the hooks, through the one writer."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from django.db.models import QuerySet

from ingest.errors import UserError
from ingest.folders import config_folder, data_folder, private_folder
from ingest.hooks import registration
from ingest.hooks.silencing import profile_in, silencer
from ingest.models import Session
from ingest.vocabulary import CLAUDE_CODE
from skilldash.models import Change
from skilldash.writer import files, undoing, writing
from skilldash.writer.journal import writer_lock
from skilldash.writer.plans import FileWrite, Plan

_ANSWERED = "hooks.offered"


@dataclass(frozen=True)
class HookState:
    path: Path
    events: frozenset[str] = frozenset()
    outdated: bool = False
    silenced: str = ""  # The setting that keeps them from running.
    profile: str = ""  # SKILLDASH_HOOK_PROFILE, as the settings give it.
    problem: str = ""  # Why the file cannot be read.

    @property
    def missing(self) -> list[str]:
        return [event for event in registration.EVENTS if event not in self.events]

    @property
    def sentence(self) -> str:
        if self.problem:
            return self.problem
        if not self.events:
            return f"The hooks are not installed in {self.path}."
        if self.missing:
            return f"The hooks in {self.path} lack {' and '.join(self.missing)}."
        if self.silenced:
            return f"The hooks are installed in {self.path}, but {self.silenced} silences them."
        if self.outdated:
            return f"The hooks in {self.path} were installed from another place, or for another data folder or client."
        return f"The hooks are installed in {self.path}: {', '.join(sorted(self.events, reverse=True))}."


def hook_state(project: Path | None = None) -> HookState:
    path = registration.settings_path(project)
    try:
        settings = registration.read_settings(path)
    except UserError as error:
        return HookState(path, problem=str(error).removesuffix(" It was not changed."))
    except OSError as error:
        return HookState(path, problem=f"Cannot read {path}: {error.strerror}.")
    events, outdated = frozenset(registration.hooked_events(settings)), registration.is_outdated(settings)
    return HookState(path, events, outdated, str(silencer(project) or ""), profile_in(project))


def plan_hooks(*, install: bool, project: Path | None = None) -> Plan | None:
    """None if the file is as wanted already."""
    if project and not project.is_dir():
        raise UserError(f"There is no folder at {project}.")
    path = registration.settings_path(project)
    before = files.read(path)
    after = registration.with_hooks(before or b"", path) if install else _without_hooks(before or b"", path)
    if after == (before or b""):
        return None
    # People keep this file as a link into their dotfiles, so it may lead anywhere.
    return Plan(Change.Kind.HOOKS, files.real(path).parent, (FileWrite(path, before, after),))


def _without_hooks(content: bytes, path: Path) -> bytes:
    """The journal knows which empty lists were the user's, and the very bytes if nothing has changed since."""
    for change in _changes_to(path):
        earlier = bytes(change.before or b"")
        if not registration.launches(registration.parse_settings(earlier, path)):
            is_untouched = earlier and bytes(change.after or b"") == content
            return earlier if is_untouched else registration.without_hooks(content, path, earlier)
    return registration.without_hooks(content, path)


def _changes_to(path: Path) -> QuerySet[Change]:
    return Change.objects.listed().filter(kind=Change.Kind.HOOKS, state=Change.State.WRITTEN, path=str(path))


def _last_change(path: Path, content: bytes | None) -> Change | None:
    """The one that gave the file this content, by putting our entries in."""
    last = _changes_to(path).first()
    return last if last and content and bytes(last.after or b"") == content else None


def apply_hooks(plan: Plan, now: int) -> Path | None:
    """Return where the earlier file was backed up, if there was one."""
    write = plan.writes[0]
    backup = None
    with writer_lock():
        if write.before is not None:
            backup = private_folder("backups") / f"{write.path.stem}-{now}.json"
            backup.touch(0o600)
            backup.write_bytes(write.before)
        made_it = _last_change(write.path, write.before)
        if made_it and made_it.before is None and write.after.strip() == b"{}":
            undoing.undo(made_it)  # The file was there only for the hooks.
        else:
            writing.write(plan, now)
    answer_offer()
    return backup


def is_offered() -> bool:
    """The dashboard offers the hooks until the user has said yes or no, unless they use only other agents."""
    if (data_folder() / _ANSWERED).exists() or registration.hooks_installed():
        return False
    return config_folder().is_dir() or not Session.objects.exclude(client=CLAUDE_CODE).exists()


def answer_offer() -> None:
    with suppress(OSError):
        (private_folder() / _ANSWERED).touch()
