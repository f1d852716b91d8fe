"""The project that a change was made in, and following it when its folder has been renamed."""

from pathlib import Path

from ingest.clients import CLIENTS
from ingest.folders import config_folder
from skilldash.models import Change

AGENT_FOLDERS = {Path(name).parts[0] for client in CLIENTS.values() for name in client.setup.skill_folders}


def user_root_of(path: Path) -> Path | None:
    """The folder at the user's level that holds this skill or instruction file. An agent keeps worktrees there too."""
    setups = [client.setup for client in CLIENTS.values()]
    skills = (folder.parent for each in setups for folder in each.user_skill_folders() if path.is_relative_to(folder))
    return next(skills, path.parent if any(path.parent == each.user_folder() for each in setups) else None)


def project_of(change: Change) -> Path | None:
    """None for the user's level. `folder` is the project's own, an agent's folder in it, or a folder in that."""
    folder = Path(change.folder)
    if Path(change.path).is_relative_to(config_folder()) or user_root_of(Path(change.path)):
        return None
    return next((each.parent for each in (folder, folder.parent) if each.name in AGENT_FOLDERS), folder)


def relocate(old: Path, new: Path) -> None:
    """For all of the project's changes, since they build on each other."""

    def moved(path: str) -> str:
        return str(new / Path(path).relative_to(old)) if Path(path).is_relative_to(old) else path

    for row in Change.objects.filter(path__startswith=str(old)).defer("before", "after"):
        row.path, row.aside, row.folder = moved(row.path), moved(row.aside), moved(row.folder)
        row.made_folders = [moved(each) for each in row.made_folders]
        row.lookalikes = row.lookalikes and {moved(path): keys for path, keys in row.lookalikes.items()}
        row.save(update_fields=["path", "aside", "folder", "made_folders", "lookalikes"])
