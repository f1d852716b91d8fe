"""Rules that are asked for after the agent has stopped. Detection itself runs only `rules`, which finds them too."""

from collections.abc import Iterator

from detection.evidence.corpus import Corpus
from detection.miners import rules
from detection.patterns import Pattern


def mine(corpus: Corpus) -> Iterator[Pattern]:
    return (pattern for pattern in rules.mine(corpus) if pattern.rules[0].follow_up)
