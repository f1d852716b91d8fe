"""Review in a terminal: what `suggest` does and prints."""

import os
from contextlib import nullcontext
from copy import copy
from dataclasses import replace
from typing import NamedTuple

from detection.asking.grounds import grounds_of
from detection.candidates.homes import moved
from detection.models import Proposal
from detection.refinement.hunks import hunks_of
from ingest import clock
from ingest.errors import UserError
from skilldash.diffs.text import unified
from skilldash.guards.printing import backtest_lines
from skilldash.review import decisions
from skilldash.review.choices import OPEN_STATES, Choices, saved_choices
from skilldash.review.destinations import ELSEWHERE
from skilldash.review.inbox import listed
from skilldash.review.moving import moved_unless_it_fails
from skilldash.review.planners import plan_for
from skilldash.review.set_aside import require_apart
from skilldash.terminal import one_line
from skilldash.writer.person import require_person
from skilldash.writer.restarts import restart_note


class Outcome(NamedTuple):
    text: str
    warnings: tuple[str, ...] = ()


class Preview(NamedTuple):
    """What a proposal would write, or what it did write."""

    target: str = ""
    diff: str = ""
    warnings: tuple[str, ...] = ()


def proposals(decided_too: bool) -> list[Proposal]:
    found = listed() if decided_too else listed().filter(state=Proposal.State.PENDING)
    return sorted(found, key=lambda proposal: Proposal.State.values.index(proposal.state))


def listing(found: list[Proposal]) -> str:
    if not found:
        return "Nothing to review. `skilldash discover` reads new sessions and looks again."
    entries = [
        f"{each.id}  {one_line(each.name)}  ({_facts(each)})\n    {one_line(each.summary)}".rstrip() for each in found
    ]
    return "\n".join([*entries, "", "Look at one with `skilldash suggest --show ID`."])


def as_json(proposal: Proposal, now: int, folder: str | None = None, home: str = "", mode: str = "") -> dict[str, str]:
    proposal = _as_shown(proposal, home, mode)
    target, diff, _ = _preview(proposal, folder, now)
    shown = {"id": proposal.id, "kind": proposal.kind, "name": proposal.name, "state": proposal.state}
    described = {"home": proposal.home, "summary": proposal.summary, "author": proposal.author}
    return {**shown, "target": target, "diff": diff, **described}


def show(proposal: Proposal, folder: str | None, now: int, home: str = "", mode: str = "") -> Outcome:
    proposal = _as_shown(proposal, home, mode)
    target, diff, warnings = _preview(proposal, folder, now)
    lines = [f"{proposal.id}  {one_line(proposal.name)}  ({_facts(proposal)})", one_line(proposal.summary), ""]
    if sessions := proposal.session_ids:
        more = f" and {len(sessions) - 5} more" if len(sessions) > 5 else ""
        lines.append(f"Sessions: {one_line(', '.join(sessions[:5]))}{more}")
    for hunk in {hunk.title: hunk for hunk in hunks_of(proposal)}.values():
        lines.append(f"{one_line(hunk.title)} From {len(hunk.evidence)} {hunk.noun}:")
        lines += [f"  {clock.local_date(each.at)}  {one_line(each.text)[:100]}" for each in hunk.evidence[-3:]]
    grounds = grounds_of(proposal)
    lines += [f"You said: {one_line(quote.text)}" for quote in grounds.quotes]
    lines += [f"  {clock.local_date(turn.at)}  {one_line(turn.text)[:100]}" for turn in grounds.turns[-3:]]
    lines += map(one_line, grounds.notes)
    if proposal.home == Proposal.Home.GUARD and proposal.state in OPEN_STATES and proposal.text:
        lines += backtest_lines(proposal, saved_choices(proposal))
    if proposal.reason:
        lines.append(f"Dismissed because: {one_line(proposal.reason)}")
    return Outcome("\n".join([*lines, f"File: {one_line(target) or 'none'}", "", diff]), warnings)


def accept(proposal: Proposal, folder: str | None, now: int, home: str = "", mode: str = "") -> Outcome:
    require_person()
    if earlier := decisions.standing_change(proposal):
        return Outcome(f"{proposal.name} was accepted already, and written to {earlier.path}.")
    try:
        with moved_unless_it_fails(proposal, home) if home else nullcontext():
            choices = _choices(_with_mode(proposal, mode), folder)
            warnings = plan_for(proposal, choices, now).warnings if proposal.text else ()
            change = decisions.accept(proposal, choices, now)
    except UserError as error:
        raise UserError(_for_terminal(str(error))) from error
    written = [f"{'Removed' if part.after is None else 'Wrote'} {part.path}" for part in change.with_parts()]
    return Outcome(
        "\n".join([*written, restart_note(change), f"`skilldash undo {change.id}` takes it back."]), warnings
    )


def decide(proposal: Proposal, action: str, reason: str, now: int) -> Outcome:
    """Defer, dismiss or restore. Asking for the state that it is in already is no failure."""
    require_apart(proposal)
    if action == "defer":
        wanted = Proposal.State.DEFERRED
        decisions.defer([proposal.id], now)
    elif action == "dismiss":
        wanted = Proposal.State.DISMISSED
        decisions.dismiss([proposal.id], now, reason)
    else:
        wanted = Proposal.State.PENDING
        decisions.restore([proposal.id])
    proposal.refresh_from_db()
    if proposal.state != wanted:
        change = decisions.standing_change(proposal)
        way_back = f"skilldash undo {change.id}" if change else f"skilldash suggest --restore {proposal.id}"
        raise UserError(f"{one_line(proposal.name)} is {proposal.state}; `{way_back}` returns it to the inbox.")
    until = f" until {clock.local_date(proposal.deferred_until)}" if proposal.deferred_until else ""
    return Outcome(f"{proposal.name} is {proposal.state}{until}.")


def _as_shown(proposal: Proposal, home: str, mode: str) -> Proposal:
    """Looking changes nothing, so this is not saved. One that is decided is shown as it was decided."""
    return _with_mode(moved(proposal, home or proposal.home), mode) if proposal.state in OPEN_STATES else proposal


def _with_mode(proposal: Proposal, mode: str) -> Proposal:
    if not mode:
        return proposal
    if proposal.home != Proposal.Home.GUARD:
        raise UserError(f"--mode is for a guard, which {one_line(proposal.name)} is not; add --as guard.")
    chosen = copy(proposal)
    chosen.choices = {**proposal.choices, "fields": {**proposal.choices.get("fields", {}), "mode": [mode]}}
    return chosen


def _preview(proposal: Proposal, folder: str | None, now: int) -> Preview:
    if proposal.state == Proposal.State.ACCEPTED and (change := decisions.standing_change(proposal)):
        return Preview(change.path, "".join(unified(p.path, p.before, p.after) for p in change.with_parts()))
    if not proposal.text:
        return Preview(proposal.target)
    plan = plan_for(proposal, _choices(proposal, folder), now)
    obstacles = [_for_terminal(plan.obstacle)] if plan.obstacle else []
    return Preview(
        str(plan.writes[0].path) if plan.writes else proposal.target,
        "".join(unified(write.path, write.before, write.after) for write in plan.writes),
        (*obstacles, *plan.warnings),
    )


def _for_terminal(obstacle: str) -> str:
    return one_line(obstacle.replace(ELSEWHERE, "Name another folder with --to DIR."))


def _choices(proposal: Proposal, folder: str | None) -> Choices:
    """Those saved on its page, so that the terminal writes what the dashboard shows."""
    if folder is None:
        return saved_choices(proposal)
    if not folder:  # An unset variable in a script does not mean the current folder.
        raise UserError("--to needs a folder; the current one is `.`.")
    if proposal.is_in_place:
        changed = proposal.target or proposal.added_to or "a file"
        raise UserError(f"A {proposal.kind} changes {changed} where it is, so --to does not apply.")
    saved = saved_choices(proposal)
    fields = {name: values for name, values in saved.fields.items() if name != "scope"}  # It would outweigh the folder.
    return replace(saved, folder=os.path.abspath(os.path.expanduser(folder)), fields=fields)


def _facts(proposal: Proposal) -> str:
    kind = proposal.kind if proposal.is_in_place else f"new {proposal.home}"
    kind = f"addition to {one_line(proposal.skill_name)}" if proposal.added_to else kind
    place = proposal.project.name if proposal.project and not proposal.for_all_projects else "user level"
    facts = [kind, proposal.state, one_line(place), *["written by Claude"] * proposal.by_claude]
    if proposal.occurrences:
        facts.append(f"{proposal.occurrences} session{'s' * (proposal.occurrences > 1)}")
    if proposal.last_seen:
        facts.append(f"last seen {clock.local_date(proposal.last_seen)}")
    return ", ".join(facts)
