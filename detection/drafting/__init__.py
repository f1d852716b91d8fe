"""A pattern as the text that is offered: a whole SKILL.md, or lines for CLAUDE.md."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import yaml
from msgspec.structs import replace

from detection.drafting import descriptions, lessons, steps
from detection.drafting.environment import render
from detection.drafting.phrases import listed
from detection.evidence.roles import role_of
from detection.naming import title_of
from detection.patterns import Pattern
from detection.safety import clean, quotation
from detection.scope import for_user
from ingest.text.sentences import as_order, capitalised
from ingest.text.terms import words_of


class Draft(NamedTuple):
    name: str
    description: str
    home: str
    text: str


def draft(
    pattern: Pattern,
    *,
    name: str = "",
    scope: str = "",
    home: str = "",
    quotations: bool = True,
    frontmatter: Mapping[str, object] | None = None,
) -> Draft:
    """What is not given is as the pattern has it. `frontmatter` adds keys to a skill's."""
    if (scope or pattern.scope) == "user":
        pattern = for_user(pattern)
    pattern = replace(pattern, scope=scope or pattern.scope)
    name = name or pattern.name
    if not quotations:
        pattern = replace(pattern, quotes=[], triggers=[], rules=[replace(rule, variants=[]) for rule in pattern.rules])
    if (home or pattern.home) == "rule":
        lines = lessons.rule_lines(pattern)
        return Draft(name, clean(lines[0]), "rule", render("rule.md.j2", lines=lines))
    description = clean(descriptions.describe(pattern))
    return Draft(name, description, "skill", _skill(pattern, name, description, frontmatter or {}))


def _skill(pattern: Pattern, name: str, description: str, options: Mapping[str, object]) -> str:
    header = {"name": name, "description": description, **options, "metadata": _metadata(pattern)}
    return render(
        "skill.md.j2",
        frontmatter=yaml.safe_dump(header, sort_keys=False, allow_unicode=True, width=10_000).rstrip(),
        title=_title(pattern),
        steps=steps.numbered(pattern),
        ending=steps.ending(pattern),
        failures=[*map(lessons.recovery_line, pattern.recoveries), *map(lessons.file_group_line, pattern.file_groups)],
        instructions=[lessons.instruction_line(rule, pattern) for rule in pattern.rules] or _bare_request(pattern),
    )


def _bare_request(pattern: Pattern) -> list[str]:
    """For a pattern that the user makes a skill of, although nothing that followed it is worth a step."""
    return (
        [] if steps.written_steps(pattern) or pattern.recoveries or pattern.file_groups else lessons.rule_lines(pattern)
    )


def _title(pattern: Pattern) -> str:
    """The user's own order, if it says no more and no less than the name."""
    order = as_order(pattern.triggers[0]) if pattern.triggers else ""
    if order.isascii() and words_of(order).keys() == words_of(pattern.name).keys() != set():
        return quotation(capitalised(order))
    slugs = [role_of(action.name).slug for action in pattern.actions]
    steps = re.findall("|".join(sorted(filter(None, slugs), key=len, reverse=True)) or "$^", pattern.name)
    return title_of(listed(steps) if "-".join(steps) == pattern.name else pattern.name)


def _metadata(pattern: Pattern) -> dict[str, str]:
    context = pattern.context
    values = {
        "version": "1",
        "scope": pattern.scope,
        "triggers": ", ".join(pattern.words[:4]),
        "intent": context.intent,
        "domains": ", ".join(context.domains[:3]),
        "workflow-type": context.workflow,
        "success-rate": "" if context.success_rate is None else f"{context.success_rate:.2f}",
        "origin": "skilldash",
    }
    return {key: clean(value) for key, value in values.items() if value}
