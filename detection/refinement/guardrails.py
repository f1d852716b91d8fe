"""The fixed limits on refinement. Proposing, the meters and the writer all measure with these functions."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from ingest.clock import DAY
from ingest.config import Config

# Chinese and Japanese have no spaces, so each of their characters is a word.
_WORD = re.compile(r"[\u3000-\u9fff]|\s+|[^\s\u3000-\u9fff]+")


@dataclass(frozen=True)
class Refined:
    """A refinement that was written and not undone."""

    at: int
    before: bytes
    after: bytes


@dataclass(frozen=True)
class Measure:
    changed: int  # Characters added plus removed.
    share: float  # Of the file as it is.
    total: float  # With earlier refinements, of the baseline.
    problem: str


@dataclass(frozen=True)
class Allowance:
    """How far one file may still be refined."""

    text: str
    baseline: str  # The last version that the user wrote or accepted as new.
    spent: int
    cooldown_until: int
    config: Config

    @property
    def spent_share(self) -> float:
        return self.spent / max(len(self.baseline), 1)

    def cooldown(self, now: int) -> str:
        days = math.ceil((self.cooldown_until - now) / DAY)
        return f"cooldown ends in {days} day{'s' * (days > 1)}" if days > 0 else ""

    def measure(self, after: str) -> Measure:
        changed = changed_characters(self.text, after)
        in_all = max(self.spent + changed, changed_characters(self.baseline, after) if self.spent else 0)
        share, total = changed / max(len(self.text), 1), in_all / max(len(self.baseline), 1)
        return Measure(changed, share, total, self._problem(share, total))

    def _problem(self, share: float, total: float) -> str:
        if share > self.config.refinement_max_change:
            limit = self.config.refinement_max_change
            return f"This changes {_rounded_up(share)} of the file, and one refinement may change {limit:.0%}."
        if total > self.config.refinement_max_total:
            return (
                f"Refinements would have changed {_rounded_up(total)} of the file since you last wrote it, "
                f"and they may change {self.config.refinement_max_total:.0%}."
            )
        return ""


def allowance(content: bytes, past: Sequence[Refined], config: Config) -> Allowance:
    """`past` is oldest first. Where one's result is not the next one's start, the user wrote in between."""
    baseline, spent = content, 0
    for refined in reversed(past):
        if refined.after != baseline:
            break
        spent += changed_characters(_text(refined.before), _text(refined.after))
        baseline = refined.before
    cooldown_until = max((each.at + config.refinement_cooldown_days * DAY for each in past), default=0)
    return Allowance(_text(content), _text(baseline), spent, cooldown_until, config)


def changed_characters(before: str, after: str) -> int:
    """Characters added plus removed in a word diff. Lines are matched first, which keeps long files quick."""
    changed = 0
    for old_lines, new_lines in _differences(before.splitlines(keepends=True), after.splitlines(keepends=True)):
        old, new = _WORD.findall("".join(old_lines)), _WORD.findall("".join(new_lines))
        changed += sum(len("".join((*removed, *added))) for removed, added in _differences(old, new))
    return changed


def _differences(old: list[str], new: list[str]) -> list[tuple[list[str], list[str]]]:
    # An exact match is quadratic. The quick one can only count more, which errs on the safe side.
    matcher = SequenceMatcher(None, old, new, autojunk=len(old) * len(new) > 1_000_000)
    return [(old[a:b], new[c:d]) for tag, a, b, c, d in matcher.get_opcodes() if tag != "equal"]


def _text(content: bytes) -> str:
    return content.decode(errors="replace")


def _rounded_up(share: float) -> str:
    return f"{math.ceil(round(share * 100, 6))}%"
