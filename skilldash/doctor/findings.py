from enum import StrEnum
from typing import NamedTuple


class Level(StrEnum):
    GOOD = "good"
    WARN = "warn"
    BAD = "bad"


class Finding(NamedTuple):
    area: str
    level: Level
    message: str
    remedy: str = ""

    @property
    def label(self) -> str:
        return {Level.GOOD: "ok", Level.WARN: "warning", Level.BAD: "problem"}[self.level]
