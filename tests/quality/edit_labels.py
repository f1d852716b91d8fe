"""Whether a candidate makes the edit that a case of the corpus asks for, judged by where and what it changes."""

import re
from collections import Counter
from difflib import SequenceMatcher
from functools import cached_property

from detection.refinement.amendments.candidates import Kind
from detection.refinement.document.commands import step_name
from detection.refinement.document.passages import skill_of
from detection.refinement.document.rearranging import without
from ingest.text.lexicon import FILLER

WORD = re.compile(r"<[^>]*>\+?|[^\s`=\"',;:()*<]*[\w+]")
NUMBERING = re.compile(r"(?im)^\W*(?:step )?\d+[.:)]|\b(?:first|then|next|finally)\b")


def words(text):
    """With their places. Numbering is left out, since every insertion and removal shifts it."""
    return [
        (each[0] if each[0][0] == "-" else each[0].lower(), each.start())
        for each in WORD.finditer(NUMBERING.sub(lambda m: " " * len(m[0]), text))
    ]


def difference(before, after):
    old, new = (Counter(re.sub("<.*>", "<>", word) for word, _ in words(each)) for each in (before, after))
    return Counter({("+", word): count for word, count in (new - old).items()}) + Counter(
        {("-", word): count for word, count in (old - new).items()}
    )


def overlap(one, other):
    return 2 * (one & other).total() / max(1, one.total() + other.total())


def distance(one, other):
    old, new = ([word for word, _ in words(each)] for each in (one, other))
    matched = sum(block.size for block in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks())
    return len(old) + len(new) - 2 * matched


def changed_places(before, after):
    """The offsets of the words that go, and those at which others are put in."""
    old, new = words(before), words(after)
    matcher = SequenceMatcher(None, [word for word, _ in old], [word for word, _ in new], autojunk=False)
    changes = [each for each in matcher.get_opcodes() if each[0] != "equal"]
    ends = [0, *(at + len(word) for word, at in old)]
    gone = [at for _, a, b, _, _ in changes for _, at in old[a:b]]
    return gone, [ends[a] for _, a, _, c, d in changes if d > c]


class Gold:
    def __init__(self, text, edits, kind, runs):
        self.text = self.after = text
        self.kind, self.skill, self.steps = kind, skill_of(text), set(map(step_name, runs))
        for old, new in edits:
            self.after = self.after.replace(old, new, 1)
        self.gone, self.put = changed_places(text, self.after)
        self.difference = difference(text, self.after)

    def without_the_contrary(self):
        """The skill without the one sentence that a lesson of style is against. Empty if there is no such one."""
        having = {
            each for each in self.skill.passages for at in self.gone if each.start <= at < each.start + len(each.own)
        }
        return without(having.pop()) if self.kind == "style" and len(having) == 1 else ""

    def touches(self, node):
        return any(node.start <= at <= node.start + len(node.own) for at in (*self.gone, *self.put))

    def agrees(self, candidate):
        kinds, test = TESTS[candidate.kind]
        return self.kind in kinds.split() and bool(test(self, candidate))

    def _same_words(self, candidate):
        draft = ["", *candidate.drafts()][-1]
        near = candidate.node and any(
            candidate.node.start - 9 <= at <= candidate.node.end for at in (*self.gone, *self.put)
        )
        own = difference(self.text, draft) if draft and near else Counter()
        if candidate.kind == Kind.REMOVE:
            gone = Counter({key: count for key, count in self.difference.items() if key[0] == "-"})
            return overlap(own, gone) > 0.8 and (
                self.kind == "drop" or gone.total() > 3 * (self.difference - gone).total()
            )
        return overlap(Counter(set(own)), Counter(set(self.difference))) >= 0.6 or (
            self.kind == "tool" and len(own) > 1 and own <= self.difference and candidate.kind == Kind.REWRITE
        )

    def _same_order(self, candidate):
        draft = next(iter(candidate.drafts()), "")
        return draft and distance(draft, self.after) <= self.difference.total() + 2

    @cached_property
    def new_steps(self):
        counts = Counter(each.step for each in skill_of(self.after).root.commands)
        counts.subtract(each.step for each in self.skill.root.commands)
        return {step for step, count in counts.items() if count > 0} & self.steps

    def _same_step(self, candidate):
        own = set() if candidate.gist == Kind.RULE else set(map(step_name, candidate.gist))
        return own <= self.new_steps and len(own) >= min(2, len(self.new_steps))

    def _same_question(self, candidate):
        node = candidate.node
        passage = node if node.is_passage else node.parent
        if self.touches(passage) and (node.commands or not passage.commands):
            return True
        following = [each for each in self.skill.passages if each.orders and each.start >= min(self.put, default=0) - 2]
        asked = [
            each for each in self.skill.passages if self.touches(each) and each.orders and max(self.put) < each.end - 2
        ]
        return any(each.holds(node.start) for each in (asked or following)[:1]) and not any(
            e.commands for e in asked if not e.children and e is not passage
        )

    def _same_sentence(self, candidate):
        """It takes out nearly all that has to go, and little that was to stay."""
        start, end = candidate.stretch.start, candidate.stretch.stop
        prose = min(end, candidate.node.start + len(candidate.node.own))  # An example goes with its sentence.
        inside = [at for word, at in words(self.text) if start <= at < prose and word not in FILLER]
        kept = [at for at in inside if at not in self.gone]
        return self.gone and sum(start <= at < end for at in self.gone) > 0.7 * len(self.gone) and len(kept) <= 3

    def _only_adds(self, candidate):
        return len(self.gone) < 2


TESTS = {
    Kind.NOTHING: ("", None),
    Kind.REWRITE: ("flag tool drop style missing", Gold._same_words),
    Kind.SWAP: ("flag tool drop style", Gold._same_words),
    Kind.REMOVE: ("drop style tool flag", Gold._same_words),
    Kind.MOVE: ("order", Gold._same_order),
    Kind.ADD: ("missing", Gold._same_step),
    Kind.ASK: ("ask", Gold._same_question),
    Kind.REWORD: ("style tool flag", Gold._same_sentence),
    Kind.RULE: ("style", Gold._only_adds),
}
