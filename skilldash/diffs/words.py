"""Which words differ between the old and the new lines of one edit."""

import re
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

_TOKEN = re.compile(r"[0-9A-Za-z_À-ɏͰ-ӿ]+|[ \t]+|.", re.DOTALL)

# Matching is quadratic at worst, and in a passage rewritten throughout the highlights would only be noise.
MAX_TOKENS = 3000
MIN_SHARED = 0.3


class Span(NamedTuple):
    text: str
    changed: bool = False


Spans = list[list[Span]]  # For each line.


def highlight(old: list[str], new: list[str]) -> tuple[Spans, Spans]:
    old_tokens, new_tokens = _TOKEN.findall("\n".join(old)), _TOKEN.findall("\n".join(new))
    if old and new and len(old_tokens) + len(new_tokens) <= MAX_TOKENS:
        matches = SequenceMatcher(None, old_tokens, new_tokens, autojunk=False).get_matching_blocks()
        shared = [each for each in matches if "".join(old_tokens[each.a : each.a + each.size]).strip()]
        if sum(each.size for each in shared) >= MIN_SHARED * min(len(old_tokens), len(new_tokens)):
            return (
                _spans(old_tokens, {each.a + step for each in shared for step in range(each.size)}),
                _spans(new_tokens, {each.b + step for each in shared for step in range(each.size)}),
            )
    return plain(old), plain(new)


def plain(lines: list[str]) -> Spans:
    return [[Span(line)] for line in lines]


def _spans(tokens: list[str], kept: set[int]) -> Spans:
    lines: Spans = [[]]
    for changed, run in groupby(enumerate(tokens), lambda token: token[0] not in kept):
        first, *others = "".join(token for _, token in run).split("\n")
        lines[-1].append(Span(first, changed))
        lines += [[Span(other, changed)] for other in others]
    return [[span for span in line if span.text] for line in lines]
