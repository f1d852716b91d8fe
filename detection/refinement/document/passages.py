"""Which parts of a skill some words point at."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property, lru_cache

from detection.refinement.document.commands import Command, resemblance, words_in
from detection.refinement.document.tree import Node, Part, bare, tree_of
from detection.refinement.statements import gist_of
from ingest.steps.purposes import purpose_of

_FORBIDS = re.compile(r"(?i)\b(?:not|never|(?<!with )(?<!has )(?<!have )no|avoid|without|skip|omit|leave out)\b|n't")
_BAN = re.compile(r"(?i)(?:never|do not|don't|skip|avoid|no|leave .* (?:alone|untouched))\b")
_SAME_COMMAND = 0.5  # Of its fixed words, a run must have this share.
_WHOLE = 0.93
_INTRODUCED = 2  # A heading, label or lead-in speaks for the passages below it if they are no more than these.

Pulls = dict[Node, float]


@dataclass(frozen=True, eq=False)
class Skill:
    text: str

    @cached_property
    def root(self) -> Node:
        return tree_of(self.text)

    @cached_property
    def nodes(self) -> list[Node]:
        return list(self.root.walk())

    @cached_property
    def passages(self) -> list[Node]:
        return [each for each in self.nodes if each.is_passage]

    @cached_property
    def terms(self) -> dict[Node, frozenset[str]]:
        """Of each passage and clause, with the words that introduce it and what its commands are for."""
        found = {}
        for node in (each for each in self.nodes if each.is_passage or each.part == Part.CLAUSE):
            small = (each for each in node.ancestors() if each.passage_count <= _INTRODUCED)
            above = (each.own for each in small if not _holds(each, node))
            purposes = (purpose_of(each.step).slug for each in node.commands if each.start < node.start + len(node.own))
            found[node] = gist_of(node.own).union(*map(gist_of, (*above, *purposes)))
        return found

    @cached_property
    def spread(self) -> Counter[str]:
        """How many passages have each term."""
        return Counter(term for each in self.passages for term in self.terms[each])

    def pulls(self, terms: Collection[str]) -> Pulls:
        """A term that a single passage has counts as 1. A larger part counts as its best passage."""
        weights = {term: 1 / self.spread[term] for term in terms if self.spread[term]}
        pulls: Pulls = {}
        for node in reversed(self.nodes) if weights else ():
            own = sum(weights[term] for term in sorted(self.terms.get(node, frozenset()).intersection(weights)))
            if pull := max(own, *(pulls.get(each, 0) for each in node.children), 0):
                pulls[node] = pull
        return pulls

    def commands_for(self, run: str) -> list[Command]:
        """Those of its commands that a run is most like."""
        scores = {each: resemblance(each.words, words_in(run)) for each in self.root.commands}
        best = max(scores.values(), default=0)
        return [each for each, score in scores.items() if score == best >= _SAME_COMMAND]

    def has(self, run: str) -> bool:
        """Whether it is one of its commands, with no flag more or less."""
        flags = {word.partition("=")[0] for word in words_in(run) if word.startswith("-")}
        whole = (each for each in self.commands_for(run) if resemblance(each.words, words_in(run)) > _WHOLE)
        return any(flags == {word.partition("=")[0] for word in each.words if word.startswith("-")} for each in whole)

    def passage_of(self, command: Command) -> Node:
        return next(each for each in reversed(self.passages) if each.holds(command.start))


@lru_cache(maxsize=64)
def skill_of(text: str) -> Skill:
    return Skill(text)


def _holds(sentence: Node, clause: Node) -> bool:
    return clause.part == Part.CLAUSE and clause.parent is sentence


def forbids(node: Node) -> bool:
    """A "not" in a command, in its condition or in the reason for it forbids nothing."""
    return bool(
        _FORBIDS.search(re.sub(r"`.*?`|,? (?:so|since|because|which|as) .*", "", bare(first_passage(node).own)))
    )


def is_a_ban(node: Node) -> bool:
    """It does nothing but forbid."""
    return bool(_BAN.match(bare(first_passage(node).own)))


def first_passage(node: Node) -> Node:
    return next((each for each in node.walk() if each.is_passage), node)
