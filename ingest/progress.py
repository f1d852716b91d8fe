"""How long work says where it has got to, and what it did."""

from collections.abc import Callable
from dataclasses import dataclass, field

Progress = Callable[[str, int, int], None]  # What is being done, how much of it is done, and of how much.


def no_progress(stage: str, done: int, total: int) -> None:
    pass


@dataclass
class IngestReport:
    files: int = 0  # That held something new.
    sessions: int = 0  # That are new or have changed.
    skipped_lines: int = 0
    warnings: list[str] = field(default_factory=list)
    unread: dict[str, str] = field(default_factory=dict)  # By an agent's name, why some of its history was not read.

    def warn_unreadable(self, error: OSError) -> None:
        self.warnings.append(f"Cannot read {error.filename}: {error.strerror}.")

    def warn_once(self, agent: str, problem: str) -> None:
        """What is wrong with one of an agent's files is usually wrong with all, so the first speaks for them."""
        if agent not in self.unread:
            self.unread[agent] = f"Cannot read all of {agent}'s history. {problem}."
            self.warnings.append(self.unread[agent])
