import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from ingest.secrets.values import bare, is_literal

Match = re.Match[str]
Span = tuple[int, int]

_QUOTED = r"""\\"[^"\n]{1,400}\\"|"(?:[^"\\\n]|\\.){1,400}"|'[^'\n]{1,400}'"""
QUOTED = rf"(?P<secret>{_QUOTED}|`[^`\s]{{1,400}}`)"
VALUE = rf"""(?P<secret>{_QUOTED}|["']?[^\s"'`;&|]{{1,400}})"""
SAME_COMMAND = r"(?:[^\n|;&]|(?<=\\)\n){0,300}?"


def _is_literal(match: Match) -> bool:
    return is_literal(match["secret"])


@dataclass(frozen=True, eq=False)
class Rule:
    """The group `secret` of its pattern is masked, but for the quotes around it."""

    cues: tuple[str, ...]  # In lower case. The pattern is tried only where the text has one,
    pattern: str
    applies: Callable[[Match], bool] = _is_literal
    reach: int = 0  # and begins at it, or up to this many characters before it.

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        """Most runs need few of the patterns."""
        return re.compile(self.pattern)

    def span_at(self, text: str, cue: int) -> Span | None:
        for start in range(max(0, cue - self.reach), cue + 1) if self.reach else (cue,):
            if (match := self._compiled.match(text, start)) and self.applies(match):
                return _span(match)
        return None

    def spans(self, text: str, start: int, end: int) -> Iterator[Span]:
        """For a rule without cues."""
        return (_span(match) for match in self._compiled.finditer(text, start, end) if self.applies(match))


def _span(match: Match) -> Span:
    value = bare(match["secret"])
    start = match.start("secret") + match["secret"].index(value)
    return start, start + len(value)


def text_before(match: Match, length: int) -> str:
    return match.string[max(0, match.start() - length) : match.start()]


def where(test: Callable[[str], bool]) -> Callable[[Match], bool]:
    """For a rule that judges the value alone."""
    return lambda match: test(match["secret"])
