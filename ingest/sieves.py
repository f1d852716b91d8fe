"""Passing over the texts in which a slow pattern cannot match."""

from collections.abc import Callable

import re2


def sieve(pattern: str) -> Callable[[str], bool]:
    """Whether a text holds the pattern, in one pass. It is RE2's, so its classes are ASCII and it has no lookaround."""
    patterns = re2.Set.SearchSet()  # Unlike `re2.search`, a set does not work out where the match is.
    patterns.Add(pattern)
    patterns.Compile()
    return lambda text: bool(patterns.Match(text.encode(errors="replace")))
