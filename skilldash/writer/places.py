"""The project that a change was made in, and following it when its folder has been renamed."""

from pathlib import Path

from ingest.folders import config_folder
from skilldash.models import Change


def project_of(change: Change) -> Path | None:
    """None for the config folder. `folder` is the project's own, its `.claude`, or a folder in that."""
    folder = Path(change.folder)
    if Path(change.path).is_relative_to(config_folder()):
        return None
    return next((each.parent for each in (folder, folder.parent) if each.name == ".claude"), folder)


def relocate(old: Path, new: Path) -> None:
    """For all of the project's changes, since they build on each other."""

    def moved(path: str) -> str:
        return str(new / Path(path).relative_to(old)) if Path(path).is_relative_to(old) else path

    for row in Change.objects.filter(path__startswith=str(old)).defer("before", "after"):
        row.path, row.aside, row.folder = moved(row.path), moved(row.aside), moved(row.folder)
        row.made_folders = [moved(each) for each in row.made_folders]
        row.save(update_fields=["path", "aside", "folder", "made_folders"])
