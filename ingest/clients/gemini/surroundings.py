"""What a chat does not record, from the files around it: where it ran, and whether anyone was there."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.json import Decoder

from ingest import clock
from ingest.clients.gemini.files import project_of
from ingest.clues import path_checksum
from ingest.transcripts.decoding import decode_object, decode_part
from ingest.transcripts.files import open_regular

_LARGEST = 32 * 2**20


class _Input(Struct, rename="camel"):
    session_id: str = ""
    timestamp: datetime | None = None


_INPUTS = Decoder(list[_Input])


def folder_of(chat: Path, checksum: str) -> str:
    project = project_of(chat)
    if marked := _content(project / ".project_root").decode(errors="replace").strip("\ufeff \r\n"):
        return marked
    listed = _object(project.parent.parent / "projects.json").get("projects")
    names = listed if isinstance(listed, dict) else {}
    named = next((folder for folder, name in names.items() if name == project.name), "")
    return named or folder_among([*names, *_object(project.parent.parent / "trustedFolders.json")], checksum)


def folder_among(paths: Iterable[object], checksum: str) -> str:
    """Older releases kept only the SHA-256 of the project's folder, which any path inside it gives away."""
    for path in paths:
        if isinstance(path, str) and len(path) < 1000:
            for end in re.finditer(r"[/\\]|$", path):
                if path_checksum(path[: end.start()]) == checksum:
                    return path[: end.start()]
    return ""


def is_headless(chat: Path, session: str, began: int) -> bool:
    """The client logs what is typed in a terminal. A session from before that log began may have been."""
    inputs = decode_part(_content(project_of(chat) / "logs.json"), _INPUTS) or []
    earlier = any(each.timestamp and clock.milliseconds(each.timestamp) < began for each in inputs)
    return earlier and all(each.session_id != session for each in inputs)


def _object(path: Path) -> dict[str, Any]:
    return decode_object(_content(path))


def _content(path: Path) -> bytes:
    with suppress(OSError), open_regular(path) as file:
        return file.read(_LARGEST)
    return b""
