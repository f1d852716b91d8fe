"""What the user has chosen on a proposal's page: the one state from which its page and its plan are made."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import F

from detection.models import Proposal
from detection.standing import OPEN

OPEN_STATES = OPEN

_EMPTIED = "\n"  # How an emptied editor is stored, since an empty `edited` means the draft.


@dataclass(frozen=True)
class Choices:
    text: str
    folder: str = ""  # A project folder, instead of the proposal's own.
    fields: Mapping[str, list[str]] = field(default_factory=dict)
    made: bool = False  # There is something to keep besides the text.
    typed: bool = False  # The text has just come from the page's editor.
    name: str = ""  # What the proposal goes by from now on, if the user can change that.
    scope: str = ""

    def get(self, name: str, default: str = "") -> str:
        return values[-1] if (values := self.all(name)) else default

    def all(self, name: str) -> list[str]:
        return self.fields.get(name, [])


def saved_choices(proposal: Proposal) -> Choices:
    saved, text = proposal.choices, "" if proposal.edited == _EMPTIED else proposal.text
    return Choices(text, saved.get("folder", ""), saved.get("fields", {}), made=bool(saved))


def posted_choices(proposal: Proposal, form: Mapping[str, list[str]]) -> Choices:
    from skilldash.review.planners import planner_for  # Every home imports this module.

    return planner_for(proposal).form(proposal, form).choices()


def scope_of(proposal: Proposal, choices: Choices) -> str:
    return choices.get("scope", choices.scope or proposal.scope)


@transaction.atomic
def save_choices(proposal: Proposal, choices: Choices, tab: str = "") -> None:
    """Choices that differ from the saved ones are the next version. `tab` names the open page that they come from."""
    state = {
        "edited": "" if choices.text == proposal.draft else choices.text or _EMPTIED,
        "choices": {"folder": choices.folder, "fields": choices.fields} if choices.made else {},
        "name": choices.name or proposal.name,
        "scope": choices.scope or proposal.scope,
    }
    if all(getattr(proposal, name) == value for name, value in state.items()):
        return
    still_open = Proposal.objects.filter(id=proposal.id, state__in=OPEN_STATES)
    if still_open.update(**state, version=F("version") + 1, saved_by=tab):
        proposal.joined.exclude(id__in=choices.all("joined")).update(joined_to=None)
        free = Proposal.objects.filter(state__in=OPEN_STATES, joined_to=None)
        free.filter(id__in=choices.all("joined")).update(joined_to=proposal)
        proposal.refresh_from_db(fields=[*state, "version", "saved_by"])
