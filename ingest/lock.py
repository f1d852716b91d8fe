"""The lock that admits one migration or ingestion at a time, across processes and threads."""

from functools import cache
from pathlib import Path

from filelock import BaseFileLock, FileLock

from ingest.folders import private_folder


def ingest_lock() -> BaseFileLock:
    return named_lock("ingest")


def named_lock(name: str) -> BaseFileLock:
    """A thread that holds the lock may take it again."""
    return _lock_at(private_folder() / f"{name}.lock")


@cache
def _lock_at(path: Path) -> BaseFileLock:
    return FileLock(path)
