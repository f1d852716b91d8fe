"""Rewrite with Claude: its wording waits beside the proposal until the user takes it."""

from dataclasses import replace

import msgspec

from detection.asking.brief import Brief
from detection.asking.checks.edits import check_grants
from detection.asking.grounds import grounds_of
from detection.asking.reply import Refusal
from detection.asking.rewriting import Texts, check_rewrite, dropped
from detection.models import Ask, Proposal
from detection.refinement.hunks import hunks_of, rejected_ids
from ingest import clock
from ingest.errors import UserError
from ingest.redaction import excerpt
from skilldash.asking.runs import Job, Outcome, asking_config
from skilldash.review.choices import OPEN_STATES, Choices, save_choices, saved_choices
from skilldash.review.planners import plan_for

MAX_INSTRUCTION = 1000
_WHOLE = "text"


def can_be_rewritten(proposal: Proposal) -> bool:
    return proposal.home != Proposal.Home.GUARD and proposal.kind != Proposal.Kind.REPAIR and not proposal.added_to


def texts_of(proposal: Proposal) -> dict[str, str]:
    """As they stand on its page."""
    if proposal.state not in OPEN_STATES or not proposal.text:
        raise UserError(f"{proposal.name} is {proposal.state}, so there is nothing to rewrite.")
    if proposal.home == Proposal.Home.GUARD:
        raise UserError("A guard is not rewritten by a model. Change its commands and its message on its page.")
    if proposal.added_to:
        raise UserError("Lines for an installed skill are not rewritten by a model. Change them on their page.")
    if not can_be_rewritten(proposal):
        raise UserError("A repair keeps the file's own words, so there is nothing to rewrite.")
    choices = saved_choices(proposal)
    if not (hunks := hunks_of(proposal)):
        return {_WHOLE: choices.text}
    kept = [hunk for hunk in hunks if hunk.id not in rejected_ids(choices.fields)]
    wordings = {hunk.id: choices.get(f"wording-{hunk.id}", hunk.edit.new).strip("\r\n") + "\n" for hunk in kept}
    if not (texts := {id: text for id, text in wordings.items() if text.strip()}):
        raise UserError("It adds no words, so there is nothing to rewrite.")
    return texts


def rewrite_job(proposal: Proposal, brief: Brief, instruction: str) -> Job:
    texts = texts_of(proposal)

    def take(reply: object) -> Outcome:
        rewrite = check_rewrite(proposal, texts, reply, asking_config())
        if proposal.kind == Proposal.Kind.REFINEMENT:
            _check_whole_file(proposal, rewrite.texts)
        return {
            "before": texts,
            "after": rewrite.texts,
            "notes": rewrite.grounds.notes,
            "doubts": rewrite.grounds.doubts,
        }

    if instruction := excerpt(instruction.strip(), MAX_INSTRUCTION):
        brief = replace(brief, text=f"{brief.text}\n{instruction}\n")
    return Job(brief, take, proposal.project, proposal)


def use_rewrite(ask: Ask, proposal: Proposal) -> None:
    """It becomes the user's edit, which "Discard my changes" takes back."""
    if not (after := ask.outcome.get("after")):
        raise UserError("That wording is no longer there.")
    if texts_of(proposal) != ask.outcome["before"]:
        raise UserError("The proposal has changed since Claude read it, so it was left as it is.")
    save_choices(proposal, _choices_with(proposal, after))
    if proposal.by_claude:
        grounds = grounds_of(proposal)
        grounds.doubts += map(tuple, ask.outcome["doubts"])
        Proposal.objects.filter(id=proposal.id).update(
            details=proposal.details | {"grounds": msgspec.to_builtins(grounds)}
        )
    drop_rewrite(ask)


def drop_rewrite(ask: Ask) -> None:
    Ask.objects.filter(id=ask.id, proposal__isnull=False).update(outcome={})


def waiting_rewrite(proposal: Proposal) -> Ask | None:
    """One that is under way, or that has been neither taken nor refused."""
    ask = Ask.objects.filter(proposal=proposal).order_by("id").last()
    return ask if ask and (ask.state == Ask.State.RUNNING or ask.outcome) else None


def _choices_with(proposal: Proposal, texts: Texts) -> Choices:
    choices = saved_choices(proposal)
    if _WHOLE in texts:
        return replace(choices, text=texts[_WHOLE])
    wordings = {f"wording-{id}": [text] for id, text in texts.items()}
    return replace(choices, fields={**choices.fields, **wordings}, made=True)


def _check_whole_file(proposal: Proposal, texts: Texts) -> None:
    """A passage that is harmless by itself may lie in the file's frontmatter."""
    plans = [
        plan_for(proposal, each, clock.now()) for each in (saved_choices(proposal), _choices_with(proposal, texts))
    ]
    try:
        check_grants(*(b"".join(write.after for write in plan.writes).decode() for plan in plans))
    except Refusal as refusal:
        raise dropped(refusal) from None
