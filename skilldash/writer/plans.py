"""What is about to be written. A plan is shown for review, and the same plan goes to the writer."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

from skilldash.models import Change


@dataclass(frozen=True)
class FileWrite:
    path: Path
    before: bytes | None  # What the file must still hold; None if it must not exist.
    after: bytes
    executable: bool = False  # For a new file. One that exists keeps its permissions.
    removed: bool = False  # The file goes, because its content has been written elsewhere. Never the main file.
    folder: Path | None = None  # Which it may not leave, if that is not the plan's.
    is_link: bool = False  # To a folder. Its content is where it leads.
    copies: tuple["FileWrite", ...] = ()  # What stands in for the link where none can be made.
    clients: tuple[str, ...] = ()  # The agents that will load it, if the user has several.


@dataclass(frozen=True)
class Plan:
    kind: Change.Kind
    folder: Path  # Nothing is written outside it, not even through a link.
    writes: tuple[FileWrite, ...]  # The main file first.
    warnings: tuple[str, ...] = ()
    obstacle: str = ""  # Why it cannot be written as it stands.
    clients: tuple[str, ...] = ()  # The agents that a skill or a rule is written for.

    @property
    def without_links(self) -> "Plan":
        return replace(self, writes=tuple(each for write in self.writes for each in write.copies or (write,)))

    @property
    def fingerprint(self) -> str:
        return self.file_hash + self.text_hash

    @property
    def text_hash(self) -> str:
        return _hash([write.after for write in self.writes])

    @property
    def file_hash(self) -> str:
        """Of where it writes, and of what stands there now."""
        return _hash([(str(write.path), write.before) for write in self.writes])


def _hash(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()
