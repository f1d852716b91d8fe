"""Why the likeliest edit is not proposed."""

from detection.refinement.amendments.already import line_that_says_so
from detection.refinement.amendments.candidates import Candidate, Case, Kind
from detection.refinement.likeness import cohesion
from detection.refinement.outline import outline_of, says_already
from detection.refinement.statements import read
from ingest import clock
from ingest.text.lexicon import INSTRUCTION
from ingest.text.notions import wants_sooner

# The chance that each kind needs. One that takes something out of the skill needs more than one that adds.
SURE = {
    Kind.REWRITE: 0.55,
    Kind.SWAP: 0.52,
    Kind.REMOVE: 0.6,
    Kind.MOVE: 0.4,
    Kind.ASK: 0.38,
    Kind.ADD: 0.6,
    Kind.REWORD: 0.6,
    Kind.RULE: 0.73,
}
_VOUCHED = 0.2  # Less, where the user has joined the corrections.
_SAYS_IT = 0.35  # The chance that a sentence says the whole lesson, before it is written down.


def why_not(best: Candidate, sureness: float, case: Case, needed: int) -> str:
    """Empty if it can be proposed."""
    sure = sureness >= SURE.get(best.kind, 2) - _VOUCHED * case.is_joined
    line = line_that_says_so(best, case)
    if not line and (best.is_in_own_words or not sure):
        line = says_already(outline_of(case.skill.text), read(case.sentence))
    if line:
        return f"Line {line} already says so. If it keeps being missed, move it up or word it more strongly."
    if not sure and cohesion(case.readings, needed) < 0:
        return "They share little. If they are one lesson, tick them and join them."
    if best.is_in_own_words and (not case.sentence or (case.phrasing.quality < _SAYS_IT and not case.is_joined)):
        return "None of them reads as an instruction. Edit the file to say it in your own words."
    if best.is_in_own_words and _is_of_one_task(case):
        return "They were all made on one day, and may be about that task alone. To keep them, join them."
    if not sure and best.node and best.kind in (Kind.REMOVE, Kind.REWORD):
        return f"Line {best.node.line} may ask for the opposite, and cannot be changed safely. Edit it by hand."
    return "" if sure else "It is not clear which edit they ask for. Edit the file by hand, or ask Claude."


def _is_of_one_task(case: Case) -> bool:
    days = {clock.local_date(each.occasion.at) for each in case.readings}
    general = any(each.occasion.lesson or each.notions or wants_sooner(each.text) for each in case.readings)
    return len(days) < 2 and not (general or INSTRUCTION.search(case.sentence) or read(case.sentence).rejected)
