"""The kinds of fault, and one file's repair."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from detection.observations import checksum


class Fault(StrEnum):
    """The values are the names of their proposals."""

    MISPLACED = "skills-that-do-not-load"
    AGENT = "agents-that-do-not-load"
    FRONTMATTER = "invalid-frontmatter"
    UNREAD = "unread-agents-md"
    RENAMED = "calls-to-renamed-skills"


@dataclass(frozen=True)
class Fix:
    fault: Fault
    name: str  # What the user calls the thing that is broken.
    why: str
    path: Path
    before: str
    after: str
    moves_to: Path | None = None
    beside: tuple[Path, ...] = ()  # The other files of a skill, which move with it.
    harmless: bool = False  # Claude Code gets by as it is.

    @property
    def mark(self) -> str:
        """By which a dismissal knows it again."""
        return checksum(str(self.fault), str(self.path))
