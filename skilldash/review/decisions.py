"""The one state machine: pending becomes accepted, deferred or dismissed, and each of those can return.

Every step changes only rows that are still in the state it starts from, so a second click does nothing. The steps
into and out of accepted are made by the writer's journal, together with the change itself.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import NamedTuple

from django.db.models import QuerySet

from detection.agents_in_use import WRITTEN_FOR
from detection.models import Proposal
from detection.notices import write_notices
from ingest import clock
from ingest.config import load_config
from ingest.errors import UserError
from ingest.vocabulary import CLAUDE_CODE
from skilldash.models import Change
from skilldash.review.choices import OPEN_STATES, Choices, save_choices, saved_choices
from skilldash.review.planners import plan_for, planner_for
from skilldash.review.set_aside import require_apart
from skilldash.writer.journal import writer_lock
from skilldash.writer.plans import Plan
from skilldash.writer.writing import NOT_AS_SHOWN, FileChanged, write

State = Proposal.State


class Shown(NamedTuple):
    """What the page showed when the user pressed Accept."""

    text_hash: str
    file_hash: str
    folder: str = ""
    warnings: Collection[str] = ()
    choices: Choices | None = None  # Those that the hashes were made from, if they are not the saved ones.


def accept(proposal: Proposal, choices: Choices, now: int, shown: Shown | None = None) -> Change:
    """Without `shown`, the call is itself the confirmation. Accepting again returns the first change."""
    with writer_lock():
        proposal.refresh_from_db()
        if proposal.state == State.ACCEPTED and (change := standing_change(proposal)):
            return change
        if proposal.state not in OPEN_STATES:
            raise UserError(f"{proposal.name} is {proposal.state}; restore it before accepting it.")
        require_apart(proposal)
        if shown:
            saved = replace(saved_choices(proposal), folder=shown.folder, scope=proposal.scope)
            shown = shown._replace(choices=shown.choices or saved)
            save_choices(proposal, choices)
        renew = planner_for(proposal).renew
        if renew and renew(proposal, now) and not shown:
            raise FileChanged(
                f"{proposal.target or 'A file'} has changed, so nothing was written. Review its new diff."
            )
        plan = plan_for(proposal, choices, now)
        if shown and not plan.obstacle:
            _check_reviewed(proposal, plan, choices, shown, now)
        change = write_proposal(plan, now, proposal)
    proposal.refresh_from_db()
    write_notices()
    return change


def write_proposal(plan: Plan, now: int, proposal: Proposal) -> Change:
    """The proposal keeps which agents it was written for."""
    details = {key: value for key, value in proposal.details.items() if key != WRITTEN_FOR}
    if plan.clients not in ((), (CLAUDE_CODE,)):
        details[WRITTEN_FOR] = list(plan.clients)
    change = write(plan, now, proposal)
    if details != proposal.details:
        Proposal.objects.filter(id=proposal.id).update(details=details)
        proposal.details = details
    return change


def standing_change(proposal: Proposal) -> Change | None:
    return Change.objects.listed().filter(proposal=proposal, state=Change.State.WRITTEN).first()


def to_defer(ids: Collection[str]) -> QuerySet[Proposal]:
    return Proposal.objects.filter(id__in=ids, state=State.PENDING, joined_to=None)


def to_dismiss(ids: Collection[str]) -> QuerySet[Proposal]:
    return Proposal.objects.filter(id__in=ids, state__in=OPEN_STATES, joined_to=None)


def to_restore(ids: Collection[str]) -> QuerySet[Proposal]:
    return Proposal.objects.filter(id__in=ids, state__in=(State.DEFERRED, State.DISMISSED))


def defer(ids: Collection[str], now: int) -> int:
    until = now + load_config().defer_days * clock.DAY
    return _move(to_defer(ids), state=State.DEFERRED, decided_at=now, deferred_until=until)


def dismiss(ids: Collection[str], now: int, reason: str = "") -> int:
    return _move(to_dismiss(ids), state=State.DISMISSED, decided_at=now, deferred_until=None, reason=reason.strip())


def restore(ids: Collection[str]) -> int:
    return _move(to_restore(ids), state=State.PENDING, decided_at=None, deferred_until=None, reason="")


def _move(proposals: QuerySet[Proposal], **fields: object) -> int:
    moved = proposals.update(**fields)
    write_notices()
    return moved


def _check_reviewed(proposal: Proposal, plan: Plan, choices: Choices, shown: Shown, now: int) -> None:
    """What the user has typed since the last preview needs no second look, unless it brings something unseen.

    If the choices that were shown still give the plan that was shown, every difference is the user's own doing.
    """
    if (plan.text_hash, plan.file_hash) == (shown.text_hash, shown.file_hash):
        return
    earlier = shown.choices or choices
    seen = plan_for(proposal, earlier, now)
    existing = [{(each.path, each.before) for each in one.writes if each.before is not None} for one in (plan, seen)]
    if seen.file_hash != shown.file_hash or not existing[0] <= existing[1]:
        raise FileChanged("The file to write is not the one that was shown, so nothing was written. Review it again.")
    all_typed = choices.typed and [each.after for each in plan.writes if not each.is_link] == [choices.text.encode()]
    own_doing = seen.text_hash == shown.text_hash and (choices.typed or choices.text == earlier.text)
    if not (all_typed or own_doing) or _unnumbered(plan.warnings) - _unnumbered(shown.warnings):
        raise FileChanged(NOT_AS_SHOWN)


def _unnumbered(warnings: Iterable[str]) -> Counter[str]:
    """A warning is not new because a line was typed above the one that it is about."""
    return Counter(re.sub(r"(?i)\bline \d+", "line", each) for each in warnings)
