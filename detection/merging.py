"""These are in `detection.selection.joining`."""

from detection.selection.joining import Merger, merge

__all__ = ["Merger", "merge"]
