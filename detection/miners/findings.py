"""Requests that come with pasted text. Detection itself runs only `requests`, which finds them too."""

from collections.abc import Iterator

from detection.evidence.corpus import Corpus
from detection.miners import requests
from detection.patterns import Pattern


def mine(corpus: Corpus) -> Iterator[Pattern]:
    return (pattern for pattern in requests.mine(corpus) if pattern.pasted)
