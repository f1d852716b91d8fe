"""The weights of cues, fitted by `tests/quality/fit_edits.py` on the model-written cases beside it."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

Cues = dict[str, float]

PATH = Path(__file__).with_name("weights.json")


@cache
def tables() -> dict[str, Cues]:
    fitted: dict[str, Cues] = json.loads(PATH.read_text(encoding="utf-8"))
    return fitted


def score(table: str, cues: Mapping[str, float]) -> float:
    weights = tables().get(table, {})
    return round(sum([weights.get(cue, 0) * value for cue, value in cues.items()]), 6)  # The same in any order.


def chance(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def softmax(scores: Sequence[float]) -> list[float]:
    best = max(scores)
    odds = [math.exp(each - best) for each in scores]
    total = sum(odds)
    return [each / total for each in odds]
