"""The controls on a candidate's page. The editor always holds the whole text, and they rewrite it.

The editor posts the settings that its text was made with (`text_…`), so a control that was changed is known even if
the browser has not shown the previous answer yet.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Any

from django import forms

from detection.agents_in_use import claude_code_missing
from detection.candidates.composing import Form, compose
from detection.candidates.inbox import pattern_of
from detection.candidates.merging import carry_edits
from detection.candidates.options import offered_options, with_option
from detection.models import Proposal
from detection.patterns import Pattern
from detection.safety import name_problem
from detection.scope import is_portable
from ingest.errors import UserError
from ingest.installed import read_installed
from ingest.installed.frontmatter import parse, set_field
from ingest.installed.in_use import in_order
from skilldash.candidates.evidence import evidence_context
from skilldash.review.audience import FIELD, audience_context
from skilldash.review.choices import Choices, saved_choices
from skilldash.review.forms import ChoicesForm, Several, Text

_KEPT = ("unquoted", "option", "personal", "joined", FIELD)  # Besides the scope. The name is in the text.


class ControlsForm(ChoicesForm):
    scope = forms.ChoiceField(required=False, choices=Proposal.Scope.choices)
    unquoted = forms.BooleanField(required=False)
    personal = forms.BooleanField(required=False)
    client = Several()
    usual_clients = Text()  # Those that the page had ticked by itself. Only a page with the boxes sends it.
    text_scope = forms.ChoiceField(required=False, choices=Proposal.Scope.choices)
    text_unquoted = forms.BooleanField(required=False)

    def clean_scope(self) -> str:
        if self.cleaned_data["scope"] == Proposal.Scope.USER and not suits_all_projects(self.proposal):
            raise forms.ValidationError("Without this project's files and names, nothing of the lesson is left.")
        return str(self.cleaned_data["scope"])

    def choices(self) -> Choices:
        """To name a folder and no scope is to choose that project."""
        choices = self._with_clients(super().choices())
        if "scope" not in self.data and choices.folder not in ("", self.saved.folder):
            return replace(choices, fields={**choices.fields, "scope": [Proposal.Scope.PROJECT.value]})
        return choices

    def _with_clients(self, choices: Choices) -> Choices:
        """Boxes that were left as they came are no choice, so they follow the scope and fresh sessions."""
        fields, ticked = dict(choices.fields), in_order(choices.all(FIELD))
        if "usual_clients" not in self.data:
            fields[FIELD] = ticked or self.saved.all(FIELD)
        else:
            is_usual = ticked == in_order(fields.pop("usual_clients", [""])[-1].split())
            fields[FIELD] = [] if is_usual and ticked else ticked or ["none"]
        return replace(choices, fields={name: values for name, values in fields.items() if values})


@dataclass(frozen=True)
class Settings:
    name: str
    scope: str
    unquoted: bool
    options: tuple[str, ...]


def settings_of(proposal: Proposal, choices: Choices) -> Settings:
    """Those of the text as it stands."""
    return replace(_read(proposal, choices, ""), name=_name_in(choices.text, proposal))


def patterns_of(proposal: Proposal) -> list[Pattern]:
    """Its own, and those of the proposals that are joined to it."""
    return [pattern for each in (proposal, *proposal.joined.all()) if (pattern := pattern_of(each))]


def suits_all_projects(proposal: Proposal) -> bool:
    patterns = (each for each in patterns_of(proposal) if each.scope != Proposal.Scope.USER)
    return proposal.scope == Proposal.Scope.USER or all(map(is_portable, patterns))


def controls_context(proposal: Proposal, choices: Choices) -> dict[str, Any]:
    pattern = pattern_of(proposal)
    return {
        **(evidence_context(pattern) if pattern else {}),
        **audience_context(proposal, choices),
        "no_guard": claude_code_missing("A guard", proposal.project.path if proposal.project else ""),
        "settings": settings_of(proposal, choices),
        "personal": bool(choices.get("personal")),
        "suits_all_projects": suits_all_projects(proposal),
    }


def revise(proposal: Proposal, choices: Choices) -> Choices:
    pattern = pattern_of(proposal)
    usual_scope = pattern.scope if pattern else proposal.scope
    if not choices.made:
        return replace(choices, name=_name_in(choices.text, proposal), scope=usual_scope)
    saved, new = settings_of(proposal, saved_choices(proposal)), _read(proposal, choices, "")
    old = _read(proposal, choices, "text_") if choices.get("text_scope") else saved
    typed_name = _name_in(choices.text, proposal)
    if typed_name != old.name and new.name in (old.name, saved.name):
        new = replace(new, name=typed_name)
    text = reshaped = _reshaped(proposal, choices.text, old, new)
    if proposal.home == Proposal.Home.SKILL and new.name != typed_name and text.strip():
        with suppress(UserError):  # The plan says what is wrong with the frontmatter.
            text = set_field(text, "name", new.name)
    fields = {name: values for name, values in choices.fields.items() if name in _KEPT}
    return replace(
        choices,
        text=text,
        made=bool(fields or choices.folder or text != proposal.draft or new.scope != usual_scope),
        fields={**fields, "scope": [new.scope]},
        typed=choices.typed and reshaped == choices.text,
        name="" if name_problem(new.name) else new.name,
        scope=new.scope,
    )


def _read(proposal: Proposal, choices: Choices, prefix: str) -> Settings:
    scope = choices.get(f"{prefix}scope")
    return Settings(
        choices.get(f"{prefix}name", proposal.name).strip(),
        scope if scope in Proposal.Scope.values else proposal.scope,
        bool(choices.get(f"{prefix}unquoted")),
        tuple(choices.all(f"{prefix}option")),
    )


def _name_in(text: str, proposal: Proposal) -> str:
    document = parse(text)
    return (
        document.string("name") if proposal.home == Proposal.Home.SKILL and "name" in document.fields else proposal.name
    )


def _reshaped(proposal: Proposal, text: str, old: Settings, new: Settings) -> str:
    patterns = [pattern for key in ("pattern", "edited_from") if (pattern := pattern_of(proposal, key))]
    if not patterns or not text.strip() or replace(old, name=new.name) == new:
        return text
    versions = [(_text(each, proposal, old), _text(each, proposal, replace(new, name=old.name))) for each in patterns]
    closest = max(versions, key=lambda pair: SequenceMatcher(None, pair[0].splitlines(), text.splitlines()).ratio())
    return carry_edits(text, *closest)


def _text(pattern: Pattern, proposal: Proposal, settings: Settings) -> str:
    form = Form(settings.name, settings.scope, proposal.home, quotations=not settings.unquoted)
    text = compose(pattern, form, read_installed([pattern.project_path])).text
    for option in offered_options(pattern) if proposal.home == Proposal.Home.SKILL else ():
        text = with_option(text, option) if option.key in settings.options else text
    return text
