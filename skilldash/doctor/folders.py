"""The data folder, and the folders that transcripts are read from."""

import errno
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from ingest.clients import CLIENTS
from ingest.config import Config
from ingest.folders import private_folder
from ingest.progress import IngestReport
from ingest.sources import config_folders, logs_in, logs_of
from ingest.transcripts.files import find_transcripts
from ingest.vocabulary import CLAUDE_CODE
from skilldash.doctor.findings import Finding, Level
from skilldash.usage.wording import counted

DATA = "Data folder"
HISTORY = "Transcripts"
AGENT_REMEDY = "Mend or move the file, upgrade skilldash, or switch the agent off."
_LITTLE_SPACE = 200 * 2**20
_REMEDIES: dict[int | None, str] = {
    **dict.fromkeys((errno.EACCES, errno.EPERM), "Give your user the right to read it."),
    **dict.fromkeys((errno.ENOENT, errno.ELOOP), "It is a link that leads nowhere. Mend or remove it."),
    errno.EILSEQ: "Give it, and the folders above it, names in UTF-8.",
    errno.EINVAL: "A pipe, socket or device is no transcript. Move it out of this folder.",
    errno.ENAMETOOLONG: "Move what it holds to a folder further up.",
}


def check_data_folder() -> Iterator[Finding]:
    folder = private_folder()
    if not os.access(folder, os.W_OK):
        remedy = "Make it writable, or point SKILLDASH_HOME at another folder."
        yield Finding(DATA, Level.BAD, f"{folder} is not writable.", remedy)
    elif (free := shutil.disk_usage(folder).free) < _LITTLE_SPACE:
        yield Finding(DATA, Level.WARN, f"The disk holding {folder} has {free // 2**20} MB left.", "Free some space.")
    else:
        yield Finding(DATA, Level.GOOD, f"{folder} is writable.")
    if (folder.parent / ".git").exists() and folder.parent != Path.home():
        remedy = "Point SKILLDASH_HOME at a folder outside it, and move the files there."
        yield Finding(DATA, Level.WARN, f"{folder} is inside a repository, and could be committed.", remedy)


def check_sources(config: Config, *, thorough: bool) -> Iterator[Finding]:
    own, *further = config_folders(config)
    remedy = "Work with Claude Code once, or set CLAUDE_CONFIG_DIR to its config folder."
    others = list(_check_other_agents(config))
    if CLAUDE_CODE not in config.disabled_agents and ((own / "projects").is_dir() or not others):
        yield from _check_source(own / "projects", remedy, thorough=thorough)
    yield from others
    for folder in further:
        yield from _check_source(folder, "Bring it back, or take it out of `sources`.", thorough=thorough)


def _check_other_agents(config: Config) -> Iterator[Finding]:
    for client in CLIENTS.values():
        if client.id in config.disabled_agents:
            yield Finding(HISTORY, Level.GOOD, f"{client.name} is switched off, and is not read.")
        elif client.id != CLAUDE_CODE:
            report = IngestReport()
            if found := len(logs_of(client, client.folder(), report)):
                yield Finding(
                    HISTORY, Level.GOOD, f"{client.folder()} holds {counted(found, 'transcript')} of {client.name}."
                )
            yield from (Finding(HISTORY, Level.WARN, warning, AGENT_REMEDY) for warning in report.warnings)


def _check_source(folder: Path, remedy: str, *, thorough: bool) -> Iterator[Finding]:
    if not folder.is_dir():
        yield Finding(HISTORY, Level.WARN, f"There is no folder at {folder}.", remedy)
    elif not thorough:
        yield Finding(HISTORY, Level.GOOD, f"They are read from {folder}.")
    else:
        errors: list[OSError] = []
        found = len(find_transcripts(folder, errors.append)) or len(logs_in(folder, IngestReport()))
        level = Level.GOOD if found else Level.WARN
        yield Finding(HISTORY, level, f"{folder} holds {counted(found, 'transcript')}.", "" if found else remedy)
        for error in errors:
            message = f"Cannot read {error.filename}: {error.strerror}."
            yield Finding(HISTORY, Level.BAD, message, _REMEDIES.get(error.errno, "Check the file and its disk."))
