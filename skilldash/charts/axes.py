"""Where ticks go. Positions are percentages, so that a chart takes any width and its text keeps its size."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10

_INTERVALS = 4
_LABELS = 8


@dataclass(frozen=True, slots=True)
class Tick:
    at: str
    text: str
    minor: bool = False  # Left out where the chart is narrow.


def share(fraction: float) -> str:
    return f"{round(100 * fraction, 2):g}%"


def tick_values(highest: float, *, whole: bool) -> list[float]:
    """Round values from zero to just cover the highest."""
    rough = (highest or (1 if whole else 0.1)) / _INTERVALS
    magnitude = 10.0 ** floor(log10(rough))
    step = next(size * magnitude for size in (1, 2, 5, 10) if size * magnitude >= rough * 0.8)
    step = max(step, 1) if whole else step
    return [index * step for index in range(max(1, ceil(round(highest / step, 9))) + 1)]


def value_ticks(values: Sequence[float], text: Callable[[float], str], *, upward: bool) -> list[Tick]:
    return [Tick(share(1 - value / values[-1] if upward else value / values[-1]), text(value)) for value in values]


def category_ticks(captions: Sequence[str]) -> list[Tick]:
    """Evenly spaced, each under the middle of its column."""
    chosen = range(0, len(captions), ceil(len(captions) / _LABELS))
    return [
        Tick(share((index + 0.5) / len(captions)), captions[index], minor=len(chosen) > 4 and number % 2 == 1)
        for number, index in enumerate(chosen)
    ]
