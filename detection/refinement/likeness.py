"""Which corrections are one lesson, and which contradict each other."""

from dataclasses import replace
from itertools import permutations

from detection.refinement.deeds import step_name
from detection.refinement.lessons import gather
from detection.refinement.passages import target_of
from detection.refinement.readings import SHORT, Reading
from detection.refinement.statements import LENGTH, Statement, contradicts, read, supports, terms_of
from ingest.text.lexicon import GENERAL_VERBS
from ingest.text.notions import wants_sooner
from ingest.text.terms import BY_PRODUCT_TERMS

_EMPTY = frozenset(term for verb in GENERAL_VERBS for term in terms_of(verb))
_FEW = 4
_CROWD = 12  # Among more messages than this, some always have a little in common by chance.


def groups_of(readings: list[Reading], topic: set[str]) -> list[list[Reading]]:
    """What the user has called one lesson stays together, and draws in whatever is like any of it.

    Two that surely agree also draw in one that is left over and has anything in common with them.
    """
    joined: dict[object, list[Reading]] = {}
    for each in readings:
        joined.setdefault(each.occasion.lesson or each, []).append(each)
    few = len(readings) <= _CROWD
    linked = alike if few else agree
    groups = gather(list(joined.values()), lambda some, others: any(linked(a, b, topic) for a in some for b in others))
    found = [[each for some in group for each in some] for group in groups]
    for lone in [group for group in found if len(group) == 1 and few]:
        sure = (group for group in found if is_sure(group[:_FEW], topic))
        if near := [group for group in sure if _belongs(lone[0], group, topic)]:
            near[0].append(lone.pop())
    return [group for group in found if group]


def _belongs(one: Reading, group: list[Reading], topic: set[str]) -> bool:
    """It has something in common with one of them, or objects to the passage that they are about."""
    if any(hints(one, each, topic) for each in group):
        return True
    if len(one.text) > SHORT or any(each.occasion.session_id == one.occasion.session_id for each in group):
        return False
    target = target_of([each.pulls for each in group])
    return bool(target and one.objects and one.pulls.get(target, 0) >= 0.5)


def sides_of(group: list[Reading]) -> tuple[list[Reading], list[Reading]]:
    """The larger side first; the other is empty if they all agree."""

    def opponents(one: Reading) -> list[Reading]:
        apart = (each for each in group if not one.occasion.lesson or each.occasion.lesson != one.occasion.lesson)
        return [each for each in apart if each is not one and opposed(one, each)]

    against = max(map(opponents, group), key=len)
    if not against:
        return group, []
    other = opponents(against[0])
    return [each for each in group if each not in other], other


def is_sure(group: list[Reading], topic: set[str]) -> bool:
    """Two surely agree, or object to one passage in words that no other has."""
    if any(agree(*pair, topic) for pair in permutations(group, 2)):
        return True
    if len(group) < 2 or any(len(each.text) > SHORT for each in group):
        return False
    target = target_of([each.pulls for each in group])
    return sum(bool(target and each.objects and each.pulls.get(target, 0) >= 1) for each in group) > 1


def agree(one: Reading, other: Reading, topic: set[str]) -> bool:
    """Surely one lesson. Everything that is said to a skill shares its `topic`."""
    if one.occasion.lesson and other.occasion.lesson:
        return one.occasion.lesson == other.occasion.lesson
    shared, pairs = one.terms & other.terms - topic - _EMPTY, ((one, other), (other, one))
    if one.marks & other.marks or any(a.answer & b.answer and (a.redoes or a.objects) for a, b in pairs):
        return True
    supported = bool(shared or one.terms | other.terms <= topic) and supports(one.said, other.said, topic)
    if max(len(one.text), len(other.text)) > SHORT:
        return supported and len(shared) * 3 > min(len(one.terms), len(other.terms)) > 1
    if one.occasion.session_id == other.occasion.session_id or not (one.objects or other.objects):
        return supported
    if (
        one.notions & other.notions
        or one.rivals & other.rivals
        or any(b.marks and a.terms & b.done - topic for a, b in pairs)
    ):
        return True
    flagged = {term.lstrip("-") for each in (one, other) for term in each.said.marked if term.startswith("--")}
    of_flags = shared & terms_of(" ".join(flagged))
    if not all(each.objects or each.terms - topic <= shared for each in (one, other)):
        return (supported and len(shared) > 1) or len(of_flags) > 1
    exact = of_flags or any(a.said.rejected & a.aim & b.terms - topic for a, b in pairs)
    return supported or bool(exact) or len(shared - BY_PRODUCT_TERMS) > 1


def alike(one: Reading, other: Reading, topic: set[str]) -> bool:
    """Two different orders need more in common than two complaints."""
    return agree(one, other, topic) or hints(one, other, topic) > bool(one.orders and other.orders)


def hints(one: Reading, other: Reading, topic: set[str]) -> int:
    """How many of these two short objections share: a word, a repair, a sentence of the skill."""
    apart = (one.occasion.lesson and other.occasion.lesson) or one.occasion.session_id == other.occasion.session_id
    if (
        apart
        or max(len(one.text), len(other.text)) > SHORT
        or not all(each.objects or each.orders for each in (one, other))
    ):
        return 0
    shared = one.terms & other.terms - topic - BY_PRODUCT_TERMS - _EMPTY
    repairs = set(map(step_name, one.deed.mended)) & set(map(step_name, other.deed.mended))
    repairs |= set(map(step_name, one.deed.varied)) & set(map(step_name, other.deed.varied)) if one.redoes else set()
    spoken_of = one.aim & (other.terms - one.terms) or other.aim & (one.terms - other.terms)
    return bool(shared) + bool(repairs) + bool(spoken_of or (one.aim and one.aim == other.aim))


def opposed(one: Reading, other: Reading) -> bool:
    """To ban something until another thing is done, or to ban a part of it, is not to oppose whoever asks for it."""
    if one.marks & other.marks or not contradicts(_stance(one), _stance(other)):
        return False
    if one.said.swap and other.said.swap:
        return True
    answers = {tuple(map(step_name, each.occasion.steps[:2])) for each in (one, other)}
    if one.deed.mended and len(answers) == 1:
        return False  # The same repair answered both.
    return any(_forbids(a, b) for a, b in ((one, other), (other, one)) if not wants_sooner(a.text))


def _forbids(one: Reading, other: Reading) -> bool:
    said = read(". ".join(one.orders))
    banned = (said.rejected - said.wanted) | (one.said.rejected & {LENGTH})
    asked = read(". ".join(other.orders)).wanted | (other.said.wanted & {LENGTH})
    return bool(banned) and banned <= asked and not banned & other.said.rejected


def _stance(reading: Reading) -> Statement:
    """A swap that was only seen says as much as one that was said, in any language."""
    swaps = [(" ".join(each.old), " ".join(each.new)) for each in reading.deed.rewrites if each.old and each.new]
    return replace(reading.said, swap=swaps[0]) if len(swaps) == 1 and not reading.said.swap else reading.said
