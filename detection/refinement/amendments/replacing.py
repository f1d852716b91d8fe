"""Whether a command of the skill's may give way to another form, or is still wanted as it is."""

import re
from collections import Counter
from itertools import pairwise

from detection.refinement.amendments.candidates import Case
from detection.refinement.amendments.variants import Variant, halves
from detection.refinement.document.commands import has_blank, step_name, words_in
from detection.refinement.statements import parts_of
from ingest.steps.alternatives import alters, do_one_job, is_another_job, mends, undoes
from ingest.steps.purposes import purpose_of

_ASKS_TO_USE = re.compile(r"(?i)\b(?:us(?:e|es|ing)|we(?:'re| are) on|switch\w*)\b")
_ASKS_FOR_A_TOOL = re.compile(rf"{_ASKS_TO_USE.pattern}|\b(?:not|no|don'?t)\b")
_ANOTHER_RUN = re.compile(r"(?i)\b(?:both|on top|own run|second run|twice|half of it|as well)\b")


def may_replace(variant: Variant, case: Case) -> bool:
    """Not if the command is still wanted as it is, nor if the other only put right what it had done."""
    if case.wants_a_rehearsal or _is_a_repair(variant) or _is_another_task(variant, case):
        return False
    if case.brought_in.intersection(variant.removed) or (variant.only_forces and case.flags.isdisjoint(variant.added)):
        return False
    if any(count > 1 for word, count in Counter(variant.added).items() if "<name>" in word):
        return False  # Two different values have become one.
    unasked = 0 not in variant.items and not (case.naming(variant.new_terms) or case.wants_it_replaced)
    if unasked and not do_one_job(variant.step, variant.command.step):
        return False
    again = sum(each.ran_again(variant.command) for each in case.readings)
    new = variant.new_terms
    timed = sum(each.is_timed for each in case.readings if not new or new & (each.terms | each.done))
    if again > 1 or (again and timed):
        return False
    if not variant.added:
        return _may_lose(variant, case)
    if not variant.removed:
        keys = Counter(word.partition("=")[0] for word in variant.words if "=" in word and word[0] != "-")
        return max(keys.values(), default=0) < 2 and case.share(lambda each: _ANOTHER_RUN.search(each.text)) <= 0.5
    listed = set(re.split("[,+= ]", " ".join(variant.added)))  # `eng` lives on in `deu+eng`.
    extends = all(listed.issuperset(re.split("[,+=]", each)) for each in variant.removed)
    return extends or not (case.wants_both or timed > 1)


def _may_lose(variant: Variant, case: Case) -> bool:
    """A flag or a word that is named, which the corrected work had."""
    named = variant.removed[0].startswith("-") or case.naming(variant.removed)
    ran = [run for each in case.readings for run in each.ran if step_name(run) == variant.command.step]
    was_run = not ran or any(halves(variant.removed[:1]) & halves(words_in(run)) for run in ran)
    return bool(named) and was_run and not _is_its_purpose(variant, case)


def _is_its_purpose(variant: Variant, case: Case) -> bool:
    """The words that lead up to the command ask for what is rejected, and would go on doing so."""
    command = variant.command
    lead = case.skill.text[case.skill.passage_of(command).start : command.start]
    own = parts_of(lead) - parts_of(command.text) - parts_of(purpose_of(command.step).slug)
    undone = case.naming(own) > 0.5 and all(each.repairs for each in case.readings)
    return lead.endswith("with `") and bool(undone or case.rejecting(own))


def _is_a_repair(variant: Variant) -> bool:
    answer, command = variant.answer, variant.command
    mending = (mends(answer) or alters(variant.step)) and not mends(command.text)
    return (
        undoes(answer, command.text)
        or variant.step == "kill" != command.step
        or (mending and (variant.step != command.step or "--amend" in variant.added))
    )


def _is_another_task(variant: Variant, case: Case) -> bool:
    """It is wanted before or after the old one, or was forgotten, or nobody has spoken against the old one."""
    command, new = variant.command, variant.new_terms
    if is_another_job(" ".join(variant.words)) != is_another_job(command.text) and not _only_narrows(variant):
        return True
    gone = [word for word in variant.removed if not has_blank(word)]
    hides_a_task = variant.step == command.step and _loses_a_task(variant)
    if do_one_job(variant.step, command.step) and variant.kept and not hides_a_task:
        forgotten = case.share(lambda each: new & each.terms and each.misses_something)
        named = case.naming(parts_of(" ".join(gone)) - parts_of(" ".join(variant.added)))
        return bool(gone and forgotten) and not (named or case.wants_it_replaced)
    keeps_its_program = 0 in variant.items or not variant.kept
    if keeps_its_program and case.share(lambda each: new & each.terms and each.is_timed):
        return True
    if case.rejecting(variant.removed) or (case.wants_it_replaced and 0 not in variant.items):
        return False
    asks = _ASKS_TO_USE if 0 in variant.items else _ASKS_FOR_A_TOOL
    asked = case.share(lambda each: asks.search(each.text) or set(gone) & set(each.text.lower().split()))
    akin = any(each.startswith(old) for each in variant.added for old in gone)
    return bool(case.misses_something) or bool(gone and not (asked or akin))


def _only_narrows(variant: Variant) -> bool:
    """Without `--tags` or `-A` it does less. Without `--delete` it does the opposite."""
    return is_another_job(variant.command.text) and not {"--delete", "-d", "-D"}.intersection(variant.removed)


def _loses_a_task(variant: Variant) -> bool:
    """Behind a runner, as in `pnpm prisma format`, the name of the step does not show it."""
    lost = [pair for at, pair in enumerate(pairwise(variant.command.words), 1) if at not in variant.items]
    return any((word.isalpha() and before[0] != "-") or word.count(" ") > 2 for before, word in lost)
