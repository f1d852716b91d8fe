"""What the user has chosen on a proposal's page. It is saved as they go, so that a reload loses nothing."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from detection.models import Proposal

OPEN_STATES = (Proposal.State.PENDING, Proposal.State.DEFERRED)

# Fields of the form that say nothing about what to write.
_NOT_CHOICES = {
    "csrfmiddlewaretoken",
    "text_hash",
    "file_hash",
    "warnings_shown",
    "folder_shown",
    "reason",
    "next",
    "text",
    "folder",
}


@dataclass(frozen=True)
class Choices:
    text: str
    folder: str = ""  # A project folder, instead of the proposal's own.
    fields: Mapping[str, list[str]] = field(default_factory=dict)
    made: bool = False  # The form has been sent, so a box that is absent was left unticked.
    typed: bool = False  # The text has just come from the page's editor.
    name: str = ""  # What the proposal goes by from now on, if the user can change that.
    scope: str = ""

    def get(self, name: str, default: str = "") -> str:
        return values[-1] if (values := self.all(name)) else default

    def all(self, name: str) -> list[str]:
        return self.fields.get(name, [])


def saved_choices(proposal: Proposal) -> Choices:
    saved = proposal.choices
    return Choices(proposal.text, saved.get("folder", ""), saved.get("fields", {}), made=bool(saved))


def posted_choices(proposal: Proposal, form: Mapping[str, list[str]]) -> Choices:
    text = _as_typed(form["text"][-1], proposal.text) if "text" in form else proposal.text
    fields = {name: values for name, values in form.items() if name not in _NOT_CHOICES}
    return Choices(
        text, form.get("folder", [""])[-1].replace("\0", "").strip(), fields, made=True, typed="text" in form
    )


def save_choices(proposal: Proposal, choices: Choices) -> None:
    proposal.edited = "" if choices.text == proposal.draft else choices.text
    proposal.choices = {"folder": choices.folder, "fields": choices.fields} if choices.made else {}
    proposal.name, proposal.scope = choices.name or proposal.name, choices.scope or proposal.scope
    still_open = Proposal.objects.filter(id=proposal.id, state__in=OPEN_STATES)
    still_open.update(edited=proposal.edited, choices=proposal.choices, name=proposal.name, scope=proposal.scope)


def _as_typed(posted: str, shown: str) -> str:
    """A browser sends every line ending as CRLF, whatever the text had."""
    text = posted.replace("\r\n", "\n")
    if text == shown.replace("\r\n", "\n"):
        return shown
    return text.replace("\n", "\r\n") if shown.count("\r\n") * 2 > shown.count("\n") else text
