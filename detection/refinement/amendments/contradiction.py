"""Whether the user's sentence, if it were only added, would leave the skill saying two things."""

import re
from collections import Counter

from detection.refinement.amendments.bans import skipped_commands
from detection.refinement.amendments.candidates import Case
from detection.refinement.amendments.variants import Variant
from detection.refinement.document.passages import forbids
from ingest.text.notions import FORMS, notions_in

_GIVES_AN_ORDER = re.compile(r"^(?:Open|Begin|Start|Lead|End|Close|Finish) (?:\w+ ){0,2}with (?!`)|in this order")
_CODE_NAME = re.compile(r"\w*[a-z][A-Z]\w+")


def says_otherwise(case: Case) -> bool:
    return _settles_the_form(case) or _names_its_code(case) or _is_about_a_command(case) or _is_out_of_reach(case)


def _settles_the_form(case: Case) -> bool:
    """Of each matter of form a text has one, so a second sentence about it would contradict the first."""
    notions = notions_in(case.sentence) | case.forms
    stating = [each.own for each in case.skill.passages if not forbids(each)]
    ordered = "lead" in notions and any(map(_GIVES_AN_ORDER.search, stating))
    return ordered or any(FORMS & notions & notions_in(each) for each in stating)


def _names_its_code(case: Case) -> bool:
    named = (set(_CODE_NAME.findall(" ".join([each.text, *each.repairs]))) for each in case.readings)
    counts = Counter(word for words in named for word in words if word in case.skill.text)
    return any(count > 1 or word in case.sentence for word, count in counts.items())


def _is_about_a_command(case: Case) -> bool:
    """One of the skill's is to be skipped, has a flag that is rejected, or kept being run in another form."""
    words = {word for each in case.skill.root.commands for word in each.words}
    if skipped_commands(case) or any(each.said.rejected & each.flags & words for each in case.readings):
        return True
    named = case.proof | case.flags
    varied = sum(bool(each.varied and each.new_words & named) for each in case.readings)
    return varied > 1 or bool(set.intersection(*map(_replacements, case.variants.values())))


def _is_out_of_reach(case: Case) -> bool:
    """What was corrected stands where nothing is edited: in a quotation, say, or in a command that runs on loading."""
    dropped = {run for each in case.readings if each.fresh for run in each.strays}
    return any(f"`{run}`" in case.skill.text and not case.skill.commands_for(run) for run in dropped)


def _replacements(variants: list[Variant]) -> set[tuple[tuple[str, ...], tuple[str, ...]]]:
    same_step = (each for each in variants if 0 in each.items and each.step == each.command.step)
    return {(tuple(each.removed), tuple(each.added)) for each in same_step if each.removed}
