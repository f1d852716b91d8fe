"""The controls on a candidate's page. The editor always holds the whole text, and they rewrite it.

The editor posts the settings that its text was made with (`text_…`), so a control that was changed is known even if
the browser has not shown the previous answer yet.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from detection.candidates.composing import Form, compose
from detection.candidates.inbox import pattern_of
from detection.candidates.merging import carry_edits
from detection.candidates.options import offered_options, with_option
from detection.models import Proposal
from detection.patterns import Pattern
from detection.safety import name_problem
from ingest.errors import UserError
from ingest.installed import read_installed
from ingest.installed.frontmatter import parse, set_field
from skilldash.review.choices import Choices, saved_choices


@dataclass(frozen=True)
class Settings:
    name: str
    scope: str
    unquoted: bool
    options: tuple[str, ...]


def settings_of(proposal: Proposal, choices: Choices) -> Settings:
    """Those of the text as it stands."""
    return replace(_read(proposal, choices, ""), name=_name_in(choices.text, proposal))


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
    text = _reshaped(proposal, choices.text, old, new)
    if proposal.home == Proposal.Home.SKILL and new.name != typed_name:
        with suppress(UserError):  # The plan says what is wrong with the frontmatter.
            text = set_field(text, "name", new.name)
    fields = {name: values for name, values in choices.fields.items() if name in ("unquoted", "option", "personal")}
    return replace(
        choices,
        text=text,
        made=bool(fields or choices.folder or text != proposal.draft or new.scope != usual_scope),
        fields={**fields, "scope": [new.scope]},
        typed=choices.typed and text == choices.text,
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
    if not patterns or replace(old, name=new.name) == new:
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
