"""A pattern's draft as it is shown: rendered, and through the safety passes."""

from collections.abc import Iterable
from dataclasses import dataclass

from detection.candidates.withholding import withhold
from detection.patterns import Pattern
from detection.safety import clean, make_safe
from detection.safety.gsd import name_gsd_commands
from ingest.installed import Installed
from ingest.installed.frontmatter import parse


@dataclass(frozen=True)
class Form:
    """The shape that a pattern is given."""

    name: str
    scope: str
    home: str
    quotations: bool = True


@dataclass(frozen=True)
class Composed:
    description: str
    text: str
    withheld: list[tuple[str, str]]  # Each dangerous command, and the reason.


def compose(pattern: Pattern, form: Form, installed: Iterable[Installed]) -> Composed:
    from detection.drafting import draft  # It loads Jinja2, and most refreshes draft nothing.

    pattern, withheld = withhold(pattern)
    home = "rule" if form.home == "guard" else form.home  # A guard is read from its lesson's rule.
    rendered = draft(pattern, name=form.name, scope=form.scope, home=home, quotations=form.quotations)
    text = rendered.text
    if form.home == "skill" and form.scope == "project":
        commands = {item.name: item.description for item in installed if item.project == pattern.project_path}
        subject = " ".join([pattern.title, pattern.context.intent, *pattern.words[:5]])
        text = name_gsd_commands(text, subject, commands)
    safe = make_safe(text, rule=home == "rule")
    description = parse(safe.text).string("description") or clean(rendered.description)
    return Composed(description, safe.text, withheld + safe.withheld)
