"""Finding what there is to read: in the config folders, or at the paths that the user names."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ingest.clients import CLIENTS, Client
from ingest.clients.logs import Readable
from ingest.config import Config
from ingest.errors import UserError
from ingest.folders import config_folder
from ingest.progress import IngestReport
from ingest.transcripts.changes import tree_signature
from ingest.transcripts.files import Transcript, find_transcripts
from ingest.transcripts.walking import files_under, is_storable
from ingest.vocabulary import CLAUDE_CODE

_READABLE = "a transcript of an agent that skilldash knows, nor a file of gsd-skill-creator, Worclaude or Auto-Skill"


@dataclass
class Found:
    transcripts: list[Readable] = field(default_factory=list)
    imports: list[Path] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)  # Why a named path cannot be read.


def config_folders(config: Config) -> list[Path]:
    return [config_folder(), *(Path(os.path.expanduser(source)) for source in config.sources)]


def history_folders(config: Config) -> list[Path]:
    """All that are read."""
    own, *further = config_folders(config)
    folders = {CLAUDE_CODE: own / "projects"} | {each.id: each.folder() for each in _other_clients()}
    return [*(folder for id, folder in folders.items() if id not in config.disabled_agents), *further]


def in_config_folders(config: Config, report: IngestReport) -> Found:
    """In each agent's own folder, unless it is switched off, and in the further ones."""
    found = Found()
    own, *further = config_folders(config)
    if CLAUDE_CODE not in config.disabled_agents and (own / "projects").is_dir():
        found.transcripts += find_transcripts((own / "projects").resolve(), report.warn_unreadable)
    for client in _other_clients():
        if client.id not in config.disabled_agents:
            found.transcripts += logs_of(client, client.folder(), report)
    for folder in further:
        found.transcripts += _in_further(folder, report)
    return switched_on(found, config)


def every_log(config: Config) -> list[Readable]:
    """Forgetting must also reach what is not being read at the moment."""
    return in_config_folders(replace(config, disabled_agents=()), IngestReport()).transcripts


def in_reading_order(logs: Sequence[Readable]) -> list[Readable]:
    """Each once, and a subagent's after its session's."""
    return sorted({log.name: log for log in logs}.values(), key=lambda log: bool(log.agent))


def switched_on(found: Found, config: Config) -> Found:
    return replace(found, transcripts=[each for each in found.transcripts if each.client not in config.disabled_agents])


def _in_further(folder: Path, report: IngestReport) -> list[Readable]:
    logs = logs_in(folder, report)
    if logs and not (folder / "projects").is_dir():
        return logs
    return [*find_transcripts(_history_in(folder), report.warn_unreadable), *logs]


def _other_clients() -> list[Client]:
    """Claude Code's transcripts have no telling names or folders, so they are whatever no other agent claims."""
    return [each for each in CLIENTS.values() if each.id != CLAUDE_CODE]


def logs_in(place: Path, report: IngestReport) -> list[Readable]:
    return [log for client in _other_clients() for log in logs_of(client, place, report)]


def logs_of(client: Client, place: Path, report: IngestReport) -> Sequence[Readable]:
    def warn(error: OSError) -> None:
        report.warn_once(client.name, f"{error.filename}: {error.strerror}")

    try:
        return client.find(place, warn)
    except OSError as error:
        warn(error)
        return []


def signature(config: Config) -> int:
    """Differs when a transcript does. It costs a fraction of finding and comparing them all."""
    own, *further = config_folders(config)
    total = hash((config, *(tree_signature(each) for each in (own / "projects", *map(_history_in, further)))))
    places = [(each, each.folder()) for each in _other_clients() if each.id not in config.disabled_agents]
    places += [(each, folder) for folder in further for each in _other_clients()]
    return total + sum(hash(log) for client, place in places for log in logs_of(client, place, IngestReport()))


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
    before, warnings = len(found.transcripts) + len(found.imports), len(report.warnings)
    found.transcripts += (logs := logs_in(folder, report))
    is_known = bool(logs) or len(report.warnings) > warnings
    if is_known and (folder / ".claude" / "projects").is_dir():  # A home folder.
        places.append(folder / ".claude" / "projects")
    for place in [*places, *([_history_in(folder)] if is_config else [])] or [folder] * (not is_known):
        for path in _data_files(place, report):
            transcript = Transcript.at(path)
            if path.suffix == ".jsonl" and transcript.session_id and not logs_in(path, report):
                found.transcripts.append(transcript)
            elif (problem := _add_file(found, path, report)) and path.suffix == ".jsonl":
                report.warnings.append(f"Passed over {path}, which {problem}.")
    if not (is_config or is_known) and before == len(found.transcripts) + len(found.imports):
        found.refusals.append(f"Nothing in {folder} is {_READABLE.replace(', nor', ', or')}.")


def _data_files(folder: Path, report: IngestReport) -> list[Path]:
    endings = (".jsonl", ".jsonl.zst", "index.db")
    entries = files_under(folder, endings, report.warn_unreadable, skipped=(".git", "node_modules"))
    return sorted(Path(each.path) for each in entries if ".jsonl" in each.name or each.name == "index.db")


def _add_file(found: Found, path: Path, report: IngestReport) -> str:
    """Return what is wrong with the file, if anything."""
    from ingest.imports.formats import Format, format_of, is_utf16

    if logs := logs_in(path, report):
        found.transcripts += logs
        return ""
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
