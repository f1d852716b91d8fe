"""Taking in what a page sends. Only a page that has seen the latest version may replace it."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace

from django.utils.datastructures import MultiValueDict

from detection.candidates.homes import HOMES
from detection.models import Proposal
from ingest.errors import UserError
from skilldash.review.choices import OPEN_STATES, Choices, save_choices, saved_choices, scope_of
from skilldash.review.decisions import Shown
from skilldash.review.forms import PageForm, problems_of
from skilldash.review.planners import planner_for, revised
from skilldash.review.set_aside import set_aside
from skilldash.writer.journal import writer_lock


def receive(proposal: Proposal, posted: Mapping[str, list[str]], now: int) -> tuple[Choices, Shown]:
    """Save a page's form. If that cannot be done, what was typed into it is set aside, and the error says so."""
    page = PageForm(MultiValueDict(dict(posted)))
    if not page.is_valid():
        raise UserError(f"That form cannot be read, so nothing was changed. {problems_of(page)}")
    said = page.cleaned_data
    with writer_lock():
        proposal.refresh_from_db()
        if not proposal.text:
            raise UserError(f"The text of {proposal.name} was removed along with the sessions that it came from.")
        saved, seen = saved_choices(proposal), copy(proposal)
        if proposal.kind == Proposal.Kind.CANDIDATE and said["home"] in HOMES:
            seen.home = said["home"]
        form = planner_for(seen).form(seen, posted)
        is_whole = not posted.keys().isdisjoint([*form.fields, *page.fields])  # Else it is a lone button's.
        choices = revised(seen, form.choices()) if is_whole else saved
        before = said["choices_shown"] or replace(saved, folder=said["folder_shown"], scope=proposal.scope)
        if seen.home == proposal.home and _is_current(proposal, page):
            save_choices(proposal, choices, said["tab"])
        elif seen.home != proposal.home or not _same(proposal, choices, saved):
            if is_own := not _same(proposal, choices, before):
                set_aside(seen, choices, "Typed on a page that was out of date", now, said["tab"])
            raise UserError(_refusal(proposal, is_own))
    if is_whole and form.errors:
        raise UserError(problems_of(form))
    return choices, Shown(said["text_hash"], said["file_hash"], before.folder, said["warnings_shown"], before)


def _is_current(proposal: Proposal, page: PageForm) -> bool:
    """A page may not have heard back about its own last save, and is up to date all the same."""
    version, tab = page.cleaned_data["version"], page.cleaned_data["tab"]
    is_open = proposal.state in OPEN_STATES and not proposal.joined_to_id
    return is_open and (version in (None, proposal.version) or bool(tab and tab == proposal.saved_by))


def _same(proposal: Proposal, *both: Choices) -> bool:
    one, other = ((each.text, each.folder, {**each.fields, "scope": scope_of(proposal, each)}) for each in both)
    return one == other


def _refusal(proposal: Proposal, is_set_aside: bool) -> str:
    happened = "changed" if proposal.state in OPEN_STATES else proposal.state
    kept = " What you typed here is kept on its page, under “Set aside”." * is_set_aside
    return (
        f"{proposal.name} was {happened} in another tab or a terminal, "
        f"so the version in this tab was neither saved nor written.{kept}"
    )
