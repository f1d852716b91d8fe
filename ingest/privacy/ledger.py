"""The tombstones' second home, a file beside the database, so that they outlive any damage to it."""

import os
import struct
from collections.abc import Collection
from pathlib import Path

from ingest.folders import data_folder, private_folder

Row = tuple[int, int]  # A tombstone's key and time.

_ROW = struct.Struct("<qq")


def _path() -> Path:
    return data_folder() / "forgotten.ledger"


def length() -> int:
    """In whole rows: a power cut or a full disk can leave a part of one."""
    try:
        return _path().stat().st_size // _ROW.size
    except FileNotFoundError:
        return 0


def read() -> list[Row]:
    rows = length()
    return list(_ROW.iter_unpack(_path().read_bytes()[: rows * _ROW.size])) if rows else []


def append(rows: Collection[Row]) -> None:
    private_folder()
    _path().touch(0o600)
    with _path().open("r+b") as file:
        file.seek(length() * _ROW.size)
        file.write(b"".join(_ROW.pack(*row) for row in rows))
        file.flush()
        os.fsync(file.fileno())
