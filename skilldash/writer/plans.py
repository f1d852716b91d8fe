"""What is about to be written. A plan is shown for review, and the same plan goes to the writer."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from skilldash.models import Change


@dataclass(frozen=True)
class FileWrite:
    path: Path
    before: bytes | None  # What the file must still hold; None if it must not exist.
    after: bytes
    executable: bool = False  # For a new file. One that exists keeps its permissions.
    removed: bool = False  # The file goes, because its content has been written elsewhere. Never the main file.


@dataclass(frozen=True)
class Plan:
    kind: Change.Kind
    folder: Path  # Nothing is written outside it, not even through a link.
    writes: tuple[FileWrite, ...]  # The main file first.
    warnings: tuple[str, ...] = ()
    obstacle: str = ""  # Why it cannot be written as it stands.

    @property
    def text_hash(self) -> str:
        return _hash([write.after for write in self.writes])

    @property
    def file_hash(self) -> str:
        """Of where it writes, and of what stands there now."""
        return _hash([(str(write.path), write.before) for write in self.writes])


def _hash(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()
