"""A lesson's text for another home."""

from copy import copy

from detection.asking.intake import summary_of
from detection.candidates.composing import Form, compose
from detection.candidates.inbox import pattern_of
from detection.candidates.names import taken_names
from detection.guards.drafts import lesson_guard
from detection.models import Proposal
from detection.safety import free_name, make_safe
from detection.safety.markdown import split_frontmatter, write_frontmatter
from ingest.errors import UserError
from ingest.installed import read_installed

Home = Proposal.Home
HOMES = (Home.SKILL, Home.RULE, Home.GUARD)


def moved(proposal: Proposal, home: str) -> Proposal:
    """A copy, which is not saved. A lesson that is to be a guard keeps the text of its rule."""
    if home == proposal.home:
        return proposal
    _check(proposal, home)
    new = copy(proposal)
    new.home, new.pinned, new.revision = home, True, ""
    if Home.SKILL in (home, proposal.home):
        _redraft(new, proposal)
    if home == Home.GUARD:
        lesson_guard(new)
    return new


def _check(proposal: Proposal, home: str) -> None:
    if proposal.kind == Proposal.Kind.GUARD:
        raise UserError(f"{proposal.name} enforces a rule that is written already, so it can only be a guard.")
    if proposal.kind != Proposal.Kind.CANDIDATE or home not in HOMES:
        raise UserError(
            f"{proposal.name} cannot be made a {home}: only a new skill, rule or guard can change its home."
        )
    if proposal.added_to:
        raise UserError(f"{proposal.name} is to be added to {proposal.skill_name}. Keep it apart first, on its page.")
    if home == Home.GUARD and proposal.joined.exists():
        raise UserError(f"A guard would lose the lessons that are joined to {proposal.name}. Separate them first.")
    if not proposal.text:
        raise UserError(f"The text of {proposal.name} was forgotten, so there is nothing to make a {home} of.")
    headers = {split_frontmatter(text)[0] for text in (proposal.text, proposal.draft)}
    if proposal.home == Home.SKILL and len(headers) > 1:
        raise UserError(f"A {home} has no frontmatter, so your changes to that would be lost. Discard them first.")


def _redraft(new: Proposal, old: Proposal) -> None:
    path = old.project.path if old.project else ""
    installed = read_installed([path])
    if new.home == Home.SKILL:
        new.name = free_name(old.name, taken_names(installed, new.scope, path))
    if pattern := pattern_of(old):
        composed = compose(pattern, Form(new.name, new.scope, new.home), installed)
        new.draft, new.summary = composed.text, composed.description
    else:
        new.details = {"first_draft": old.draft, **old.details}
        first = new.details["first_draft"]
        header, body = split_frontmatter(first)
        own = header or write_frontmatter({"name": new.name, "description": old.summary}) + "\n"
        text = own + body if new.home == Home.SKILL else body.lstrip("\n")
        new.draft = first if text == first else make_safe(text, rule=new.home != Home.SKILL).text
    if old.edited:
        header, body = split_frontmatter(new.draft)[0], split_frontmatter(old.edited)[1].lstrip("\n")
        new.edited = f"{header}\n{body}" if new.home == Home.SKILL else body
    if not pattern:
        new.summary = summary_of(new)
