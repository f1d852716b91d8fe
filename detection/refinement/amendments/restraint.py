"""Why the likeliest edit is not proposed."""

from collections import Counter

from detection.refinement.amendments.asking import asks_already
from detection.refinement.amendments.candidates import Candidate, Case, Kind
from detection.refinement.document.commands import Command, step_name
from detection.refinement.document.passages import is_a_ban
from detection.refinement.document.tree import Node
from detection.refinement.likeness import cohesion
from detection.refinement.outline import outline_of, says_already
from detection.refinement.statements import parts_of, read
from ingest import clock
from ingest.steps.alternatives import mends
from ingest.text.lexicon import INSTRUCTION
from ingest.text.notions import wants_sooner

# The chance that each kind needs. One that takes something out of the skill needs more than one that adds.
SURE = {
    Kind.REWRITE: 0.55,
    Kind.SWAP: 0.52,
    Kind.REMOVE: 0.6,
    Kind.MOVE: 0.4,
    Kind.ASK: 0.4,
    Kind.ADD: 0.6,
    Kind.REWORD: 0.63,
    Kind.RULE: 0.73,
}
_VOUCHED = 0.2  # Less, where the user has joined the corrections.
_SAYS_IT = 0.35  # The chance that a sentence says the whole lesson, before it is written down.


def why_not(best: Candidate, sureness: float, case: Case, needed: int) -> str:
    """Empty if it can be proposed."""
    in_own_words = best.kind in (Kind.REWORD, Kind.RULE) or best.gist == Kind.RULE
    sure = sureness >= SURE.get(best.kind, 2) - _VOUCHED * case.is_joined
    line = _does_already(best, case)
    if not line and (in_own_words or not sure):
        line = says_already(outline_of(case.skill.text), read(case.sentence))
    if line:
        return f"Line {line} already says so. If it keeps being missed, move it up or word it more strongly."
    if not sure and cohesion(case.readings, needed) < 0:
        return "They share little. If they are one lesson, tick them and join them."
    if in_own_words and (not case.sentence or (case.phrasing.quality < _SAYS_IT and not case.is_joined)):
        return "None of them reads as an instruction. Edit the file to say it in your own words."
    if in_own_words and _is_of_one_task(case):
        return "They were all made on one day, and may be about that task alone. To keep them, join them."
    if not sure and best.node and best.kind in (Kind.REMOVE, Kind.REWORD):
        return f"Line {best.node.line} may ask for the opposite, and cannot be changed safely. Edit it by hand."
    return "" if sure else "It is not clear which edit they ask for. Edit the file by hand, or ask Claude."


def _does_already(best: Candidate, case: Case) -> int:
    """The number of the line that asks for what the user wants, and that the agent did not follow. Or else 0."""
    if best.kind == Kind.ASK and best.node:
        found = asks_already(best.node, case)
    elif best.kind == Kind.MOVE:
        found = _left_out_of_turn(case)
    elif best.kind == Kind.REMOVE:
        found = _has_the_ban(case)
    elif best.kind in (Kind.REWRITE, Kind.SWAP):
        found = _has_the_answer(best, case) or _has_the_word(best, case)
    else:
        found = _has_the_step(best, case) or _has_the_answer(best, case) or _has_the_ban(case)
    return found.line if found else 0


def _has_the_step(best: Candidate, case: Case) -> Node | None:
    """Unless it is wanted once more, in another form or at another time."""
    if best.kind != Kind.ADD or not isinstance(best.gist, tuple) or best.gist[1:]:
        return None
    if case.wants_both or case.wants_a_rehearsal or case.share(lambda each: each.is_timed):
        return None
    step, words = step_name(best.gist[0]), set(best.gist[0].split())
    same = (each for each in case.skill.root.commands if each.words[1:] and each.step == step)
    return next((case.skill.passage_of(each) for each in same if words.issuperset(each.words)), None)


def _has_the_answer(best: Candidate, case: Case) -> Node | None:
    """One of its own commands was run in answer more than once, and never before."""
    skill, adds = case.skill, best.kind == Kind.ADD
    answers = (run for each in case.readings if each.strays or adds for run in each.fresh if not mends(run))
    counts = Counter(each for run in answers if skill.has(run) for each in skill.commands_for(run))
    followed = {each for one in case.readings for each, at in one.places.items() if skill.has(one.ran[at])}
    usual = (each for each in counts if counts[each] > 1 and each not in followed and case.naming(each.words))
    return next((skill.passage_of(each) for each in usual if not adds or each.step in best.title), None)


def _has_the_word(best: Candidate, case: Case) -> Node | None:
    """The command that it would change has all that the user names of what the answers brought in."""
    named = {word for word in case.brought_in if case.naming([word]) > 0.5}
    commands = best.node.commands if best.node and named else []
    return best.node if any(named.issubset(each.words) for each in commands) else None


def _has_the_ban(case: Case) -> Node | None:
    said = read(case.sentence)
    banned = said.rejected - said.wanted
    bans = (each for each in case.skill.passages if banned and is_a_ban(each))
    return next((each for each in bans if banned <= case.skill.terms[each]), None)


def _left_out_of_turn(case: Case) -> Node | None:
    """A step that the agent kept running too late, or not at all, although the skill has it in its place."""
    counts: Counter[Command] = Counter()
    for reading in case.readings:
        ran = {each: at for each, at in reading.places.items() if each.words[1:]}
        for early in (each for each in {*ran, *reading.places_again} if reading.terms & parts_of(each.step)):
            passed = (each for each in ran if each.start > early.start and each.step != early.step)
            counts[early] += any(ran[each] < ran.get(early, len(reading.ran)) for each in passed)
    late = sorted((each for each in counts if counts[each] > 1), key=lambda each: each.start)
    return case.skill.passage_of(late[0]) if late else None


def _is_of_one_task(case: Case) -> bool:
    days = {clock.local_date(each.occasion.at) for each in case.readings}
    general = any(each.occasion.lesson or each.notions or wants_sooner(each.text) for each in case.readings)
    return len(days) < 2 and not (general or INSTRUCTION.search(case.sentence) or read(case.sentence).rejected)
