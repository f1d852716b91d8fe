"""Review in a terminal: what `suggest` does and prints."""

import os
from collections.abc import Sequence
from contextlib import nullcontext
from copy import copy
from dataclasses import replace
from typing import Any, NamedTuple

from detection.agents_in_use import written_for
from detection.asking.grounds import grounds_of
from detection.candidates.homes import moved
from detection.clients import sessions_by_agent
from detection.models import Proposal
from detection.refinement.hunks import hunks_of
from detection.refinement.occasions import Occasion
from detection.safety import name_problem
from ingest import clock
from ingest.errors import UserError
from ingest.installed.frontmatter import set_field
from ingest.installed.in_use import named
from ingest.vocabulary import CLAUDE_CODE
from skilldash.guards.printing import backtest_lines
from skilldash.models import Change
from skilldash.review import decisions
from skilldash.review.audience import FIELD
from skilldash.review.choices import OPEN_STATES, Choices, saved_choices
from skilldash.review.destinations import ELSEWHERE
from skilldash.review.inbox import listed
from skilldash.review.moving import moved_unless_it_fails
from skilldash.review.planners import plan_for
from skilldash.review.previews import diff_of, file_json, written_lines
from skilldash.review.set_aside import require_apart
from skilldash.terminal import one_line
from skilldash.writer.person import require_person
from skilldash.writer.plans import FileWrite
from skilldash.writer.restarts import restart_note
from skilldash.writer.retiring import retired_proposals


class Outcome(NamedTuple):
    text: str
    warnings: tuple[str, ...] = ()


class Preview(NamedTuple):
    """What a proposal would write, or what it did write."""

    target: str = ""
    diff: str = ""
    warnings: tuple[str, ...] = ()
    files: Sequence[FileWrite | Change] = ()
    clients: Sequence[str] = ()  # None for a change to an installed file, which is for whichever load that.


class Wishes(NamedTuple):
    """What the command line sets in place of what is saved on the proposal's page."""

    clients: Sequence[str] = ()
    name: str | None = None


AS_SAVED = Wishes()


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


def as_json(
    proposal: Proposal, now: int, folder: str | None = None, home: str = "", mode: str = "", wishes: Wishes = AS_SAVED
) -> dict[str, Any]:
    proposal = _as_shown(proposal, home, mode, wishes)
    preview = _preview(proposal, folder, now)
    written = {"clients": list(preview.clients), "files": list(map(file_json, preview.files))}
    shown = {"id": proposal.id, "kind": proposal.kind, "name": proposal.name, "state": proposal.state}
    described = {"home": proposal.home, "summary": proposal.summary, "author": proposal.author}
    return {**shown, "target": preview.target, "diff": preview.diff, **described, **written}


def show(
    proposal: Proposal, folder: str | None, now: int, home: str = "", mode: str = "", wishes: Wishes = AS_SAVED
) -> Outcome:
    proposal = _as_shown(proposal, home, mode, wishes)
    target, diff, warnings, files, _ = _preview(proposal, folder, now)
    lines = [f"{proposal.id}  {one_line(proposal.name)}  ({_facts(proposal)})", one_line(proposal.summary), ""]
    if sessions := proposal.session_ids:
        more = f" and {len(sessions) - 5} more" if len(sessions) > 5 else ""
        lines.append(f"Sessions: {one_line(', '.join(sessions[:5]))}{more}")
    if agents := sessions_by_agent(sessions):
        lines.append(f"From: {', '.join(f'{name} ({count})' for name, count in agents.items())}")
    for hunk in {hunk.title: hunk for hunk in hunks_of(proposal)}.values():
        lines.append(f"{one_line(hunk.title)} From {len(hunk.evidence)} {hunk.noun}:")
        lines += [f"  {clock.local_date(each.at)}  {one_line(_shown(each))[:100]}" for each in hunk.evidence[-3:]]
    if proposal.kind == Proposal.Kind.REPAIR:
        lines += map(one_line, proposal.draft.splitlines())
    grounds = grounds_of(proposal)
    lines += [f"You said: {one_line(quote.text)}" for quote in grounds.quotes]
    lines += [f"  {clock.local_date(turn.at)}  {one_line(turn.text)[:100]}" for turn in grounds.turns[-3:]]
    lines += map(one_line, grounds.notes)
    if proposal.home == Proposal.Home.GUARD and proposal.state in OPEN_STATES and proposal.text:
        lines += backtest_lines(proposal, saved_choices(proposal))
    if proposal.reason:
        lines.append(f"Dismissed because: {one_line(proposal.reason)}")
    read = [each for each in files if isinstance(each, FileWrite) and each.clients]
    places = [f"{each.path} (for {named(each.clients)})" for each in read] or [target or "none"]
    return Outcome("\n".join([*lines, *(f"File: {one_line(each)}" for each in places), "", diff]), warnings)


def _shown(occasion: Occasion) -> str:
    return occasion.text or " → ".join(filter(None, (occasion.before, occasion.after)))


def accept(
    proposal: Proposal, folder: str | None, now: int, home: str = "", mode: str = "", wishes: Wishes = AS_SAVED
) -> Outcome:
    require_person()
    if earlier := decisions.standing_change(proposal):
        return Outcome(f"{proposal.name} was accepted already, and written to {earlier.path}.")
    try:
        with moved_unless_it_fails(proposal, home) if home else nullcontext():
            choices = _choices(_with_wishes(proposal, mode, wishes), folder)
            warnings = plan_for(proposal, choices, now).warnings if proposal.text else ()
            change = decisions.accept(proposal, choices, now)
    except UserError as error:
        raise UserError(_for_terminal(str(error))) from error
    if wishes.name:
        Proposal.objects.filter(id=proposal.id).update(name=wishes.name, edited=choices.text)
        proposal.refresh_from_db()
    written = written_lines(change)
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


def _as_shown(proposal: Proposal, home: str, mode: str, wishes: Wishes) -> Proposal:
    """Looking changes nothing, so this is not saved. One that is decided is shown as it was decided."""
    if proposal.state not in OPEN_STATES:
        return proposal
    return _with_wishes(moved(proposal, home or proposal.home), mode, wishes)


def _with_wishes(proposal: Proposal, mode: str, wishes: Wishes) -> Proposal:
    chosen, is_new = copy(proposal), proposal.kind == Proposal.Kind.CANDIDATE and not proposal.added_to
    if mode:
        if proposal.home != Proposal.Home.GUARD:
            raise UserError(f"--mode is for a guard, which {one_line(proposal.name)} is not; add --as guard.")
        _choose(chosen, "mode", [mode])
    if wishes.clients:
        if not is_new or proposal.home == Proposal.Home.GUARD:
            raise UserError(f"--for is for a new skill or rule, which {one_line(proposal.name)} is not.")
        _choose(chosen, FIELD, wishes.clients)
    if wishes.name is not None:
        if not is_new or proposal.home != Proposal.Home.SKILL or not proposal.text:
            raise UserError(f"--name is for a new skill, which {one_line(proposal.name)} is not.")
        if problem := name_problem(wishes.name):
            raise UserError(problem)
        chosen.name, chosen.edited = wishes.name, set_field(proposal.text, "name", wishes.name)
    return chosen


def _choose(proposal: Proposal, field: str, values: Sequence[str]) -> None:
    proposal.choices = {**proposal.choices, "fields": {**proposal.choices.get("fields", {}), field: list(values)}}


def _preview(proposal: Proposal, folder: str | None, now: int) -> Preview:
    if proposal.state == Proposal.State.ACCEPTED and (change := decisions.standing_change(proposal)):
        parts = change.with_parts()
        return Preview(
            change.path, "".join(map(diff_of, parts)), (), parts, () if proposal.is_in_place else written_for(proposal)
        )
    if not proposal.text:
        return Preview(proposal.target)
    plan = plan_for(proposal, _choices(proposal, folder), now)
    obstacles = [_for_terminal(plan.obstacle)] if plan.obstacle else []
    return Preview(
        str(plan.writes[0].path) if plan.writes else proposal.target,
        "".join(map(diff_of, plan.writes)),
        (*obstacles, *plan.warnings),
        plan.writes,
        () if proposal.is_in_place else plan.clients or [CLAUDE_CODE],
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
    is_retired = proposal.state == Proposal.State.ACCEPTED and proposal.id in retired_proposals()
    state = "retired" if is_retired else proposal.state
    facts = [kind, state, one_line(place), *["written by Claude"] * proposal.by_claude]
    if proposal.occurrences:
        facts.append(f"{proposal.occurrences} session{'s' * (proposal.occurrences > 1)}")
    if proposal.last_seen:
        facts.append(f"last seen {clock.local_date(proposal.last_seen)}")
    return ", ".join(facts)
