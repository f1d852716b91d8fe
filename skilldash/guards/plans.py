"""What accepting, softening, mending or removing a guard would write."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from detection.agents_in_use import claude_code_alone
from detection.guards.calls import Matched
from detection.guards.drafts import chosen_guard
from detection.guards.wording import SPAN
from detection.models import Proposal
from detection.safety import Level, inspect
from detection.usefulness import counted
from ingest.errors import UserError
from ingest.guards import entries
from ingest.guards.guard import Guard, Mode
from ingest.guards.installed import InstalledGuard
from ingest.hooks.registration import parse_settings, settings_path
from ingest.hooks.silencing import silencer
from ingest.repositories import slashed
from skilldash.guards.health import settings_before_guards
from skilldash.models import Change
from skilldash.review.choices import Choices
from skilldash.review.destinations import ELSEWHERE, destination
from skilldash.review.personal import exclusion, not_excluded
from skilldash.writer import files
from skilldash.writer.plans import FileWrite, Plan

_PERSONAL = (".claude/settings.local.json", f"{entries.FOLDER}/*{entries.SUFFIX}")


def plan_guard(proposal: Proposal, choices: Choices, now: int) -> Plan:
    """Whatever is in the way, the page keeps its fields, so that the user can mend it there."""
    project, obstacle = destination(proposal, choices, "")
    try:
        guard, calls = chosen_guard(proposal, choices.fields)
        if guard.problem:
            raise UserError(guard.problem)
        obstacle = obstacle or _link_out(project, guard)
        writes = _writes(project, guard, is_here=not obstacle)
    except UserError as error:
        return Plan(Change.Kind.GUARD, project, (), obstacle=str(error))
    warnings = (*_warnings(proposal, guard, calls), *(() if obstacle else _place_warnings(project)))
    return Plan(Change.Kind.GUARD, project, tuple(writes), warnings, obstacle)


def plan_mode(installed: InstalledGuard, mode: Mode) -> Plan | None:
    """None if it is in that mode already."""
    guard = _usable(installed)
    write = FileWrite(installed.path, files.read(installed.path), replace(guard, mode=mode).text.encode())
    return None if guard.mode == mode else Plan(Change.Kind.GUARD, installed.project, (write,))


def plan_mending(installed: InstalledGuard) -> Plan:
    settings = settings_path(installed.project)
    before = files.read(settings)
    after = entries.with_guard(before or b"", settings, installed.path, _usable(installed))
    return Plan(Change.Kind.GUARD, installed.project, (FileWrite(settings, before, after),))


def plan_removal(installed: InstalledGuard) -> Plan:
    """Unlike an undo, it leaves the guard's file and the decision, so that the guard can be put back."""
    settings = settings_path(installed.project)
    before = files.read(settings)
    after = entries.without_guard(before or b"", settings, installed.name, settings_before_guards(installed.project))
    return Plan(Change.Kind.GUARD, installed.project, (FileWrite(settings, before, after),))


def _usable(installed: InstalledGuard) -> Guard:
    if not installed.guard:
        raise UserError(installed.problem)
    return installed.guard


def _writes(project: Path, guard: Guard, *, is_here: bool) -> list[FileWrite]:
    settings, path = settings_path(project), entries.guard_path(project.absolute(), guard.name)
    before, left_over = (files.read(each) if is_here else None for each in (settings, path))
    if guard.name in entries.registered(parse_settings(before or b"", settings)):
        raise UserError(f"This project has the guard {guard.name} already. Change or remove it in the Library.")
    return [
        FileWrite(settings, before, entries.with_guard(before or b"", settings, path, guard)),
        FileWrite(path, left_over, guard.text.encode()),
        *(exclusion(project, *_PERSONAL) if is_here else ()),
    ]


def _link_out(project: Path, guard: Guard) -> str:
    paths = (settings_path(project), entries.guard_path(project, guard.name))
    outside = [path for path in paths if not files.real(path).is_relative_to(files.real(project))]
    return f"{outside[0]} is a link that leads out of the project. {ELSEWHERE}" if outside else ""


def _warnings(proposal: Proposal, guard: Guard, calls: list[Matched]) -> Iterator[str]:
    if guard.mode == "stop" and (worked := sum(each.succeeded for each in calls)):
        yield f"It would have stopped {counted(worked, 'call')} that succeeded."
    unbanned = SPAN.sub(lambda span: "" if guard.matcher.find(span[1]) else span[0], guard.message)
    findings = (each for each in inspect(unbanned) if each.level != Level.FLAG)
    yield from (f"In its message: {each.message} {each.excerpt}" for each in findings)
    yield from claude_code_alone("A guard", proposal.project.path if proposal.project else "")
    if proposal.scope == Proposal.Scope.USER:
        yield "The lesson holds for all your projects, but a guard is installed in one."
    root = slashed(proposal.project.path) if proposal.project else ""
    if elsewhere := {each.session_id for each in calls if each.cwd and slashed(each.cwd) != root}:
        yield (
            f"{counted(len(elsewhere), 'session')} with such calls began in a subfolder or a worktree, "
            "where Claude Code may not read this folder's settings."
        )


def _place_warnings(project: Path) -> Iterator[str]:
    if setting := silencer(project):
        yield f"{setting} would keep it from running."
    yield from not_excluded(project, *_PERSONAL)
