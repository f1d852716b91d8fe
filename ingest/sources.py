"""Finding what there is to read: in the config folders, or at the paths that the user names."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ingest.config import Config
from ingest.errors import UserError
from ingest.folders import config_folder
from ingest.progress import IngestReport
from ingest.transcripts.files import Transcript, find_transcripts
from ingest.transcripts.walking import files_under, is_storable

_READABLE = "a Claude Code transcript, nor a file of gsd-skill-creator, Worclaude or Auto-Skill"


@dataclass
class Found:
    transcripts: list[Transcript] = field(default_factory=list)
    imports: list[Path] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)  # Why a named path cannot be read.


def config_folders(config: Config) -> list[Path]:
    return [config_folder(), *(Path(os.path.expanduser(source)) for source in config.sources)]


def in_config_folders(config: Config, report: IngestReport) -> Found:
    found = Found()
    own, *further = config_folders(config)
    if (own / "projects").is_dir():
        found.transcripts += find_transcripts((own / "projects").resolve(), report.warn_unreadable)
    for folder in further:
        found.transcripts += find_transcripts(_history_in(folder), report.warn_unreadable)
    return found


def signature(config: Config) -> int:
    """Differs when a transcript does. It costs a fraction of finding and comparing them all."""
    own, *further = config_folders(config)
    total = hash(config)
    for folder in (own / "projects", *map(_history_in, further)):
        for entry in files_under(folder, (".jsonl",), lambda error: None):
            with suppress(OSError):
                status = entry.stat()
                total += hash((entry.path, status.st_size, status.st_mtime_ns))
    return total


def at_paths(paths: Sequence[Path], report: IngestReport) -> Found:
    found = Found()
    for path in paths:
        if not path.exists():
            raise UserError(f"There is no file or folder at {path}.")
        if not is_storable(str(path.resolve())):
            found.refusals.append(f"The name of {str(path)!a} is not UTF-8; rename it.")
        elif path.is_dir():
            _add_folder(found, path.resolve(), report)
        elif not path.is_file():
            found.refusals.append(f"{path} is not a regular file; save its content to one.")
        elif problem := _add_file(found, path.resolve(), report):
            found.refusals.append(f"{path} {problem}.")
    return found


def _history_in(folder: Path) -> Path:
    """Resolved as the own folder's is, so that a file has one bookmark however it is reached."""
    return (folder / "projects" if (folder / "projects").is_dir() else folder).resolve()


def _add_folder(found: Found, folder: Path, report: IngestReport) -> None:
    """Of a config folder or a project only the known places are read. Any other folder is searched."""
    from ingest.imports.formats import PLACES

    places = [folder / place for place in PLACES if (folder / place).is_dir()]
    is_config = (folder / "projects").is_dir() and not (folder / ".git").exists()
    before = len(found.transcripts) + len(found.imports)
    for place in [*places, *([_history_in(folder)] if is_config else [])] or [folder]:
        for path in _data_files(place, report):
            transcript = Transcript.at(path)
            if path.suffix == ".jsonl" and transcript.session_id:
                found.transcripts.append(transcript)
            elif (problem := _add_file(found, path, report)) and path.suffix == ".jsonl":
                report.warnings.append(f"Passed over {path}, which {problem}.")
    if not is_config and before == len(found.transcripts) + len(found.imports):
        found.refusals.append(f"Nothing in {folder} is {_READABLE.replace(', nor', ', or')}.")


def _data_files(folder: Path, report: IngestReport) -> list[Path]:
    entries = files_under(folder, (".jsonl", "index.db"), report.warn_unreadable, skipped=(".git", "node_modules"))
    return sorted(Path(each.path) for each in entries if each.name.endswith(".jsonl") or each.name == "index.db")


def _add_file(found: Found, path: Path, report: IngestReport) -> str:
    """Return what is wrong with the file, if anything."""
    from ingest.imports.formats import Format, format_of, is_utf16

    try:
        kind = format_of(path)
    except OSError as error:
        return f"cannot be read: {error.strerror}"
    if kind == Format.TRANSCRIPT and is_utf16(path):
        return "is a transcript saved as UTF-16; save it as UTF-8"
    if kind == Format.TRANSCRIPT:
        found.transcripts.append(Transcript.at(path))
    elif kind == Format.EMPTY:
        report.warnings.append(f"{path} is empty.")
    elif kind != Format.OTHER:
        found.imports.append(path)
    return f"is neither {_READABLE} (one JSON object on each line, or `index.db`)" if kind == Format.OTHER else ""
