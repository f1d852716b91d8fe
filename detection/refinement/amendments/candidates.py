"""Like corrections of one file, and an edit that they may be asking for."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from statistics import fmean

from detection.refinement.amendments.variants import Variant, variants_of
from detection.refinement.document.commands import step_name, task_of, words_in
from detection.refinement.document.passages import Pulls, Skill, first_passage, forbids
from detection.refinement.document.tree import Node, Part, bare, opening_of
from detection.refinement.outline import ASIDES
from detection.refinement.phrasing import Phrasing
from detection.refinement.readings import Reading
from detection.refinement.statements import gist_of, parts_of
from detection.refinement.weights import Cues
from detection.safety import effects
from ingest.steps.programs import is_look
from ingest.steps.purposes import purpose_of
from ingest.text.notions import FORMS, wants_sooner

_AS_WELL = re.compile(
    r"(?i)\b(?:too(?=\W*$|[,.!]| (?:before|pls|please|or)\b)|also,|the pair\b|as well\b|both\b|on top of (?:that|it)\b"
    r"|you only (?:\w+ed|ran|did)\b|(?:not|n't) enough(?=\W*$|[,.])|(?:^|\b(?:and|to|should) )also\b)"
)
_IN_ITS_PLACE = re.compile(
    r"(?i)\b(?:wrong|instead|dropped|switched|moved to|no longer|never|stop|don'?t use)\b|, not "
)
_HARMLESS = re.compile(r"[ :](?:status|list|show|plan|diff|get|describe|logs?|view|ps|--dry-run)\b")


class Kind(StrEnum):
    NOTHING = "nothing"
    REWRITE = "rewrite"
    SWAP = "swap"
    ADD = "add"
    REMOVE = "remove"
    MOVE = "move"
    ASK = "ask"
    REWORD = "reword"
    RULE = "rule"


@dataclass(frozen=True, eq=False)
class Candidate:
    kind: Kind
    cues: Cues
    title: str = ""
    drafts: Callable[[], Iterable[str]] = tuple  # The whole file with it, the best first and then smaller ones.
    node: Node | None = None  # What it changes, or stands beside.
    gist: Hashable = None  # Candidates that share one differ only in ways that the user would accept alike.
    stretch: range = range(0)  # The characters that give way to the user's sentence.
    mined: tuple[str, ...] = ()  # The code that it takes from the sessions.
    steps: tuple[str, ...] = ()  # The commands that it adds.
    choice: str = ""  # The one of several known rivals that it puts in.
    is_outright: bool = False  # The user has named it, and it was done every time or is forbidden in so many words.

    @property
    def is_in_own_words(self) -> bool:
        """It has nothing but the user's sentence."""
        return self.kind in (Kind.REWORD, Kind.RULE) or (self.kind == Kind.ADD and not self.steps)


@dataclass(frozen=True, eq=False)
class Case:
    readings: Sequence[Reading]
    phrasing: Phrasing
    safe: Callable[[str], str] = str  # Makes the user's words fit to stand in the file.
    _known: dict[Node, Cues] = field(default_factory=dict)

    @property
    def skill(self) -> Skill:
        return self.readings[0].skill

    @property
    def sentence(self) -> str:
        return self.phrasing.text

    @property
    def is_joined(self) -> bool:
        """The user has called them one lesson."""
        return all(each.occasion.lesson for each in self.readings)

    @cached_property
    def wants_both(self) -> bool:
        """What was run in another form is wanted beside the first: "the docs too"."""
        return self.share(lambda each: _AS_WELL.search(each.text)) > self.wants_it_replaced

    @cached_property
    def misses_something(self) -> float:
        """The share of them that say so."""
        return self.share(lambda each: each.misses_something)

    @cached_property
    def wants_it_replaced(self) -> float:
        return self.share(lambda each: each.said.swap or _IN_ITS_PLACE.search(each.text))

    @cached_property
    def forms(self) -> set[str]:
        """The matters of form that most of them are about."""
        counts = Counter(form for each in self.readings for form in each.notions & FORMS)
        return {form for form, count in counts.items() if count * 2 > len(self.readings)}

    @cached_property
    def flags(self) -> set[str]:
        """Those that the user typed."""
        return {flag for each in self.readings for flag in each.flags}

    @cached_property
    def words_run(self) -> set[str]:
        """Those of the work that was corrected."""
        return _words_of([run for each in self.readings for run in each.ran])

    @cached_property
    def variants(self) -> dict[Reading, list[Variant]]:
        return {each: list(variants_of(each)) for each in self.readings}

    @cached_property
    def proof(self) -> set[str]:
        """The words that were new in every answer, and that the user names."""
        new = set.intersection(*(each.new_words - set(" ".join(each.repairs).split()) for each in self.readings))
        return {word for word in new if self.naming([word])}

    @cached_property
    def brought_in(self) -> set[str]:
        """The words that more than one answer had, and the corrected work had not. No edit takes these out."""
        counts = Counter(
            word for each in self.readings for word in _words_of(each.then, each.repairs) - _words_of(each.ran)
        )
        return {word for word, count in counts.items() if count > 1}

    def proves(self, words: Iterable[str]) -> bool:
        return any(self.proof.intersection(word.split("=")) for word in words)

    @cached_property
    def wants_a_rehearsal(self) -> bool:
        """With the flags of a dry run for good, a step would never do its work."""
        sooner = self.share(lambda each: wants_sooner(each.text) or " then " in each.text)
        return bool(sooner and self.share(lambda each: "rehearsal" in each.notions))

    def share(self, holds: Callable[[Reading], object]) -> float:
        return sum(bool(holds(each)) for each in self.readings) / len(self.readings)

    def mean(self, value: Callable[[Reading], float]) -> float:
        return sum(map(value, self.readings)) / len(self.readings)

    def naming(self, words: Iterable[str]) -> float:
        """The share of them that name any of some words."""
        terms = parts_of(" ".join(words))
        return self.share(lambda each: terms & each.terms)

    def rejecting(self, words: Iterable[str]) -> float:
        terms = parts_of(" ".join(words))
        return self.share(lambda each: terms & each.said.rejected - each.said.wanted)

    @cached_property
    def usual_terms(self) -> set[str]:
        counts = Counter(term for each in self.readings for term in each.terms)
        return {term for term, count in counts.items() if count > 1}

    @cached_property
    def pulls(self) -> Pulls:
        """No single correction can decide by its length."""
        return {node: fmean(min(2, each.pulls.get(node, 0)) for each in self.readings) for node in self.skill.nodes}

    @cached_property
    def sentence_pulls(self) -> Pulls:
        return self.skill.pulls(gist_of(self.sentence))

    @cached_property
    def _usual_pulls(self) -> Pulls:
        return self.skill.pulls(self.usual_terms)

    @cached_property
    def _strongest(self) -> float:
        return max(self.pulls.values(), default=0)

    def about(self, node: Node, role: str = "") -> Cues:
        """How far the corrections concern one part of the skill, and what sort of part it is."""
        if node not in self._known:
            self._known[node] = {**self._in_words(node), **self._in_deeds(node), **_sort_of(node)}
        return {f"{role} {name}".strip(): value for name, value in self._known[node].items() if value}

    def _in_words(self, node: Node) -> Cues:
        verb = parts_of(bare(first_passage(node).own).partition(" ")[0])
        tasks = parts_of(" ".join(task_of(each.step) for each in node.commands[:3]))
        return {
            "spoken of": self.pulls[node],
            "spoken of by all": min(1, *(each.pulls.get(node, 0) for each in self.readings)),
            "spoken of by most": self.share(lambda each: each.pulls.get(node, 0) >= 0.5),
            "spoken of most": self.pulls[node] / (self._strongest or 1),
            "spoken of first": self.pulls[node] == self._strongest > 0,
            "in usual words": min(2, self._usual_pulls.get(node, 0)),
            "verb named": self.share(lambda each: verb & each.terms),
            "task named": self.share(lambda each: tasks & each.terms),
            "rejected": self.mean(lambda each: min(1, each.rejects.get(node, 0))),
            "wanted": self.mean(lambda each: min(1, each.wants.get(node, 0))),
            "delayed": self.mean(lambda each: min(1, each.delays.get(node, 0))),
            "hastened": self.mean(lambda each: min(1, each.hastens.get(node, 0))),
        }

    def _in_deeds(self, node: Node) -> Cues:
        own = set(node.commands)
        flags = [word for each in own for word in each.words if word.startswith("-") and word != "-"]
        ran = self.share(lambda each: own & each.places.keys())
        return {
            "ran": ran,
            "always ran": ran == 1,
            "never ran": not ran and any(each.words[1:] for each in own),
            "ran last": self.share(lambda each: own.intersection(each.last)),
            "ran again": self.share(lambda each: own & each.places.keys() & each.places_again.keys()),
            "ran otherwise": self.share(lambda each: any(one.step in each.varied for one in own & each.places.keys())),
            "its flag is typed": self.share(lambda each: set(flags) & each.flags),
            "ran only then": self.share(lambda each: own & each.places_again.keys() - each.places.keys()),
            "undone": self.mean(lambda each: min(1, each.undoes.get(node, 0))),
        }


def _words_of(runs: Sequence[str], left_out: Sequence[str] = ()) -> set[str]:
    return {word for run in runs if run not in left_out for word in words_in(run)}


def _sort_of(node: Node) -> Cues:
    commands = [each for each in node.commands if each.words[1:] or node.part == Part.LINE]
    headings = (each.own for each in (node, *node.ancestors()) if each.part == Part.SECTION)
    passage = first_passage(node)
    verb = bare(passage.own).partition(" ")[0].lower()
    tasks = {word for each in commands[:2] for word in re.findall("[a-z]{2,}", each.step)}
    return {
        **{f'"{word}" is done': 1 for word in tasks | {verb} if word.isalpha()},
        "orders": node.orders,
        "forbids": forbids(node),
        "conditional": "," in opening_of(passage.own)[8:],
        "aside": any(ASIDES.search(each.lstrip("# ")) for each in headings),
        "example": passage.part == Part.LINE and not commands,
        "commands": bool(commands),
        "has effects": any(effects(each.text) for each in commands),
        "only looks": bool(commands) and all(is_harmless(each.text) for each in commands),
        "only checks": bool(commands) and all(purpose_of(each.step).check for each in commands),
    }


def is_harmless(command: str) -> bool:
    return is_look(step_name(command)) or bool(_HARMLESS.search(command))
