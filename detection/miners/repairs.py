"""Requests that report a failure. Detection itself runs only `requests`, which finds them too."""

from collections.abc import Iterator

from detection.evidence.corpus import Corpus
from detection.miners import requests
from detection.patterns import Pattern
from ingest.text.lexicon import FAILURE


def mine(corpus: Corpus) -> Iterator[Pattern]:
    return (pattern for pattern in requests.mine(corpus) if any(FAILURE.search(quote.text) for quote in pattern.quotes))
