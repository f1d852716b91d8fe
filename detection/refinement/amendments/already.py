"""The line of a skill that already asks for what the corrections want."""

from collections import Counter

from detection.refinement.amendments.asking import asks_already
from detection.refinement.amendments.candidates import Candidate, Case, Kind
from detection.refinement.amendments.stances import has_their_form, shares_their_ban
from detection.refinement.document.commands import Command, step_name, task_of
from detection.refinement.document.passages import is_a_ban
from detection.refinement.document.tree import Node
from detection.refinement.statements import parts_of, read
from ingest.steps.alternatives import mends


def line_that_says_so(best: Candidate, case: Case) -> int:
    """Its number, or 0. The agent did not follow it, and no edit of this kind would help."""
    checks = {
        Kind.ASK: (_asks,),
        Kind.MOVE: (_left_out_of_turn,),
        Kind.REMOVE: (_has_the_ban, _takes_their_side, _has_the_remedy),
        Kind.REWORD: (_has_the_answer, _has_the_ban, _takes_their_side),
        Kind.REWRITE: (_has_the_answer, _has_the_word),
        Kind.SWAP: (_has_the_answer, _has_the_word),
    }.get(best.kind, (_has_the_step, _has_the_answer, _has_the_ban, _has_the_file))
    return next((found.line for check in checks if (found := check(best, case))), 0)


def _asks(best: Candidate, case: Case) -> Node | None:
    return best.node and asks_already(best.node, case)


def _has_the_step(best: Candidate, case: Case) -> Node | None:
    """Unless it is wanted once more, in another form or at another time."""
    if len(best.steps) != 1:
        return None
    if case.wants_both or case.wants_a_rehearsal or case.share(lambda each: each.is_timed):
        return None
    step, words = step_name(best.steps[0]), set(best.steps[0].split())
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
    wanted = case.brought_in | {flag for flag in case.flags - case.words_run if not case.rejecting([flag])}
    named = {word for word in wanted if case.naming([word]) > 0.5}
    commands = best.node.commands if best.node and named else []
    return best.node if any(named.issubset(each.words) for each in commands) else None


def _has_the_ban(_: Candidate, case: Case) -> Node | None:
    said = read(case.sentence)
    banned = said.rejected - said.wanted
    bans = (each for each in case.skill.passages if banned and is_a_ban(each))
    return next((each for each in bans if banned <= case.skill.terms[each]), None)


def _takes_their_side(best: Candidate, case: Case) -> Node | None:
    passages = (each for each in (best.node.walk() if best.node else ()) if each.is_passage)
    return next((each for each in passages if shares_their_ban(each, case) or has_their_form(each, case)), None)


def _has_the_remedy(best: Candidate, case: Case) -> Node | None:
    """What it would take out has a name that the user types, that most answers had, and the corrected work had not."""
    answers = [parts_of(" ".join(each.fresh)) - parts_of(" ".join(each.ran)) for each in case.readings]
    usual = {term for term in case.usual_terms if sum(term in each for each in answers) > 1}
    own = parts_of(" ".join(each.text for each in best.node.commands)) if best.node else set()
    return best.node if any(not case.rejecting([term]) for term in usual & own) else None


def _has_the_file(best: Candidate, case: Case) -> Node | None:
    """An order names the file that they say is being forgotten."""
    if best.kind != Kind.ADD or best.steps:
        return None
    files = {file for each in case.readings for file in each.files if case.naming([file]) > 0.5}
    orders = (each for each in case.skill.passages if each.orders and not any(one.words[1:] for one in each.commands))
    return next((each for each in orders if any(file in each.own for file in files)), None)


def _left_out_of_turn(best: Candidate, case: Case) -> Node | None:
    """A step that the agent kept running too late, or not at all, although the skill has it in its place."""
    if best.cues["then reversed"] > 0.5:
        return None
    counts: Counter[Command] = Counter()
    for reading in case.readings:
        ran = {each: at for each, at in reading.places.items() if each.words[1:]}
        for early in (each for each in {*ran, *reading.places_again} if reading.terms & parts_of(task_of(each.step))):
            passed = (each for each in ran if each.start > early.start and each.step != early.step)
            counts[early] += any(ran[each] < ran.get(early, len(reading.ran)) for each in passed)
    late = sorted((each for each in counts if counts[each] > 1), key=lambda each: each.start)
    return case.skill.passage_of(late[0]) if late else None
