"""The chance that the owner wants a proposal, by a logistic regression over its features."""

from collections.abc import Mapping
from math import exp

from detection.selection import weights

READY = 0.35  # Answer keys miss some of what their owners would keep, so this stands for better than even.


def chance(features: Mapping[str, float], shift: float = 0) -> float:
    total = weights.BIAS + sum(weights.WEIGHTS.get(name, 0) * value for name, value in sorted(features.items()))
    return 1 / (1 + exp(-total - shift))


def strongest(features: Mapping[str, float]) -> list[str]:
    """The features that raise its chance, the weightiest first."""
    parts = {name: weights.WEIGHTS.get(name, 0) * value for name, value in features.items() if value >= 0.5}
    return sorted((name for name in parts if parts[name] > 0), key=lambda name: (-parts[name], name))
