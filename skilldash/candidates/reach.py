"""Where the user starts sessions of Claude Code that a new rule would not reach."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from ingest.installed.instructions import PERSONAL_FILE, Launch
from ingest.installed.surroundings import checkout_of
from ingest.models import Session
from ingest.repositories import checkout_root, slashed
from ingest.vocabulary import CLAUDE_CODE

_RECENT = 100  # Sessions.
_NAMED = 3


def missed_places(path: Path, project: Path, *, personal: bool, is_new: bool = False) -> Iterator[str]:
    """One sentence for each reason, with the folders that it holds for."""
    sessions = Session.objects.listed().filter(project__path=str(project), client=CLAUDE_CODE).order_by("-started_at")
    started = Counter(sessions.values_list("cwd", flat=True)[:_RECENT])
    missed: dict[str, list[str]] = defaultdict(list)
    for folder, _ in started.most_common():
        if folder and (reason := _reason(path, project, Path(folder), personal, is_new)):
            missed[reason].append(folder)
    for reason, folders in missed.items():
        names = [os.path.relpath(each, project) if Path(each).is_relative_to(project) else each for each in folders]
        places = ", ".join(names[:_NAMED]) + f" and {len(names) - _NAMED} more" * (len(names) > _NAMED)
        count = sum(started[folder] for folder in folders)
        yield f"You started {count} of your last {started.total()} sessions here in {places}. {reason}"


def _reason(path: Path, project: Path, folder: Path, personal: bool, is_new: bool) -> str:
    name = path.relative_to(project).as_posix()
    if _is_other_checkout(folder, project):
        if not personal:
            return f"Another checkout has its own {name}, so the rule loads there only once its branch has this change."
        if name == PERSONAL_FILE and folder.is_relative_to(project):
            return ""
        return f'The rule will not load there: git does not bring {name} to another checkout. "All my projects" does.'
    if folder == project or not folder.is_relative_to(project) or not os.path.isdir(folder):
        return ""
    launch = Launch(str(folder))
    if launch.excludes(path):
        return f"The rule will not load there: claudeMdExcludes leaves {name} out."
    if name != "AGENTS.md" or launch.loads(path) or (is_new and not launch.hiding):
        return ""
    if Launch(str(project)).hiding:
        return "The rule will not load there unless you allow outside imports when Claude Code asks."
    return "The rule will not load there: that folder's own instruction file hides AGENTS.md."


def _is_other_checkout(folder: Path, project: Path) -> bool:
    """Worktrees come and go, so one that is gone counts if its path shows what it was."""
    if os.path.isdir(folder):
        return checkout_of(folder) != checkout_of(project) or not folder.is_relative_to(project)
    if folder.is_relative_to(project):
        return checkout_root(str(folder), str(project)) != slashed(str(project))
    return "worktree" in str(folder).lower()
