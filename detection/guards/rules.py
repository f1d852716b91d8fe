"""The written rules that ban a command, and the calls that have broken them since."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from detection.guards.bans import Ban, asked_for, narrowed, read_bans
from detection.guards.calls import Matched, matched_calls
from detection.guards.dating import written_since
from detection.guards.wording import NEGATION
from detection.models import Proposal
from detection.observations import checksum
from ingest.installed.instructions import Instructions, read_instruction_file, read_instructions
from ingest.installed.locations import is_project_here
from ingest.models import Project
from ingest.repositories import is_inside


@dataclass(frozen=True)
class WrittenRule:
    path: Path
    ban: Ban
    since: int
    breaches: list[Matched]  # Oldest first.
    proposal_id: str = ""  # Of its guard, in any state.

    @property
    def sessions(self) -> int:
        """With a family of forks as one."""
        return len({each.family for each in self.breaches})


def broken_bans(path: Path | str) -> list[WrittenRule]:
    """An instruction file's bans that were broken after they were written, in the projects that load the file."""
    file = read_instruction_file(Path(path))
    if not read_bans(file.text):
        return []
    projects = Project.objects.filter(excluded=False, merged_into=None).order_by("path")
    found: dict[int, WrittenRule] = {}
    for project in projects:
        for rule in written_rules(project, only=file.path):
            earlier = found.get(rule.ban.line, replace(rule, breaches=[]))
            found[rule.ban.line] = replace(
                earlier,
                breaches=sorted([*earlier.breaches, *rule.breaches], key=lambda each: each.at),
                proposal_id=earlier.proposal_id or _proposal_id(project, rule.ban),
            )
    return [found[line] for line in sorted(found) if found[line].breaches]


def written_rules(project: Project, only: Path | None = None) -> Iterator[WrittenRule]:
    """Those that hold in one project, broken or not. One from outside it gives way to a file that contradicts it."""
    files = read_instructions(project.path) if is_project_here(project.path) else []
    for file in files:
        if only and os.path.realpath(only) != os.path.realpath(file.path):
            continue
        for ban in read_bans(file.text):
            held = narrowed(ban, (line for other in files if other != file for line in asked_for(other.text)))
            if held and (held == ban or is_inside(str(file.path), project.path)):
                yield from _with_breaches(file, held, project)


def marks_of(commands: Iterable[str]) -> list[str]:
    """By these a guard's proposal is known again, however its rule is reworded or moved."""
    return sorted(map(checksum, commands))


def guard_proposals(project: Project) -> list[Proposal]:
    return list(Proposal.objects.filter(kind=Proposal.Kind.GUARD, project=project).order_by("created_at", "id"))


def _proposal_id(project: Project, ban: Ban) -> str:
    marks = set(marks_of(ban.commands))
    return next((each.id for each in guard_proposals(project) if marks.intersection(each.fingerprints)), "")


def _with_breaches(file: Instructions, ban: Ban, project: Project) -> Iterator[WrittenRule]:
    """A session that was open when the rule was written had not read it."""
    try:
        since = written_since(file, ban, project.id)
    except OSError:  # The file has just gone.
        return
    calls = [each for each in matched_calls(ban.matcher, [project.id]) if each.session_start > since]
    breaches = [each for each in calls if not each.was_stopped() and not _was_asked_for(each, ban)]
    yield WrittenRule(file.path, ban, since, breaches)


def _was_asked_for(call: Matched, ban: Ban) -> bool:
    """The user may set their own rule aside, and "commit this" asks for `git commit`."""
    forms = (each if "-" in each else each.removeprefix("git ") for each in ban.commands)
    named = any(re.search(rf"(?<![\w-]){re.escape(each)}(?![\w-])", call.request) for each in forms)
    return named and not NEGATION.search(call.request)
