"""The one line that the user sees when a session starts. Detection writes it beforehand."""

import os
import time

from ingest.hooks.payloads import decode
from ingest.hooks.waking import try_lock

FOLDER = "notices"
# Maps a folder to [project id, line]. A key that ends in a slash also stands for everything under it.
FILE = "notices.json"
_DAY = 86_400


def due_notice(home: str, cwd: str) -> str:
    try:
        with open(os.path.join(home, FOLDER, FILE), "rb") as file:
            notices = decode(file.read()) or {}
    except OSError:
        return ""
    folder = (cwd[:1].upper() + cwd[1:] if cwd[1:2] == ":" else cwd).replace("\\", "/").rstrip("/")
    found = notices.get(folder)
    while folder and not found:
        found = notices.get(f"{folder}/")
        folder = folder.rpartition("/")[0]
    if not isinstance(found, list):
        return ""
    project, line = found
    return str(line) if line and _claim_day(os.path.join(home, FOLDER, f"shown-{project}")) else ""


def _claim_day(path: str) -> bool:
    if (marker := try_lock(path)) is None:
        return False
    try:
        status = os.fstat(marker)
        if status.st_size and abs(time.time() - status.st_mtime) < _DAY:
            return False
        return bool(os.write(marker, b"\n"))
    finally:
        os.close(marker)
