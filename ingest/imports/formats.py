"""Telling by its content what a file is."""

import codecs
import json
from collections.abc import Iterator
from enum import Enum, auto
from itertools import islice
from pathlib import Path
from typing import Any

from ingest.transcripts.lines import MAX_LINE

# Where the other tools keep their files, below a project or a config folder.
PLACES = (".planning/patterns", ".claude/observability", "auto-skill")
_SAMPLE_LINES = 200
_DECODER = json.JSONDecoder(strict=False)
_TRANSCRIPT_KEYS = {"uuid", "sessionId", "message", "leafUuid", "messageId", "parentUuid"}

Row = dict[str, Any]


class Format(Enum):
    TRANSCRIPT = auto()
    ROWS = auto()  # One JSON object on each line: gsd-skill-creator's or Worclaude's.
    DATABASE = auto()
    EMPTY = auto()
    OTHER = auto()


def format_of(path: Path) -> Format:
    with path.open("rb") as file:
        if file.read(16) == b"SQLite format 3\0":
            return Format.DATABASE
    found = Format.EMPTY
    for _, row in islice(read_rows(path), _SAMPLE_LINES):
        found = Format.OTHER
        if row and kind_of(row):
            return Format.ROWS
        if row and "type" in row and _TRANSCRIPT_KEYS & row.keys():
            return Format.TRANSCRIPT
    return found


def kind_of(row: Row) -> str:
    """Which of the other tools' rows this is, or empty."""
    if "data" in row and ("category" in row or "_checksum" in row):
        return "envelope"
    if "sessionId" in row and "type" not in row and row.keys() & {"startTime", "durationMinutes", "metrics"}:
        return "summary"
    if "ts" not in row:
        return ""
    if row.get("type") in ("tool-seq", "correction", "file-touch"):
        return str(row["type"])
    if "type" in row:
        return "other" if "ctx" in row else ""
    if "event" in row and "agent" in row:
        return "agent-event"
    return "skill-load" if "skill" in row else "command" if "command" in row else ""


def is_utf16(path: Path) -> bool:
    """What PowerShell's `>` writes."""
    with path.open("rb") as file:
        return file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def read_rows(path: Path) -> Iterator[tuple[int, Row | None]]:
    """Each object with its line number; None for a line that holds something else."""
    with path.open(encoding="utf-16" if is_utf16(path) else "utf-8", errors="replace") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE), ""), 1):
            for row in _objects(line):
                yield number, row


def storable(value: Any) -> Any:
    """A lone surrogate is valid JSON, but cannot be stored."""
    return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))


def _objects(line: str) -> Iterator[Row | None]:
    while line := line.strip().strip("\ufeff\0\x1a").strip():
        try:
            value, end = _DECODER.raw_decode(line)
            value = storable(value)
        except (ValueError, RecursionError):
            value = None
        if not isinstance(value, dict):
            yield None
            return
        yield value
        line = line[end:]
