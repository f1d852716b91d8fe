"""What a candidate's page adds to that of any proposal."""

from collections.abc import Iterator
from typing import Any

from detection.asking.tokens import count_tokens
from detection.candidates.inbox import pattern_of
from detection.candidates.options import offered_options
from detection.guards.drafts import lesson_guard
from detection.models import Proposal
from ingest.errors import UserError
from ingest.installed import installed_for, listing_cost, measure_listing, read_instructions
from ingest.installed.frontmatter import parse
from skilldash.candidates.controls import settings_of
from skilldash.candidates.evidence import evidence_context
from skilldash.candidates.plans import installed_near
from skilldash.review.choices import Choices
from skilldash.review.destinations import project_folder
from skilldash.writer.plans import Plan


def page_context(proposal: Proposal, choices: Choices, plan: Plan) -> dict[str, Any]:
    pattern, settings = pattern_of(proposal), settings_of(proposal, choices)
    context = {
        **(evidence_context(pattern) if pattern else {}),
        "settings": settings,
        "personal": bool(choices.get("personal")),
    }
    project, document = project_folder(proposal, choices), parse(choices.text)
    if proposal.home == Proposal.Home.RULE:
        standing = sum(count_tokens(each.text) for each in read_instructions(str(project or "")))
        return context | {"standing_tokens": standing, "banned": _banned(proposal)}
    description = document.string("description")
    listing = measure_listing(installed_for(installed_near(project), str(project or "")))
    cost = listing_cost(settings.name, description)
    return context | {
        "options": offered_options(pattern) if pattern else [],
        "description": description,
        "body": document.body,
        "other_fields": list(_other_fields(document.fields)),
        "listing": listing,
        "cost": cost,
        "room": listing.budget - listing.used - cost,
    }


def _banned(proposal: Proposal) -> tuple[str, ...]:
    try:
        return lesson_guard(proposal).commands
    except UserError:
        return ()


def _other_fields(fields: dict[str, Any]) -> Iterator[tuple[str, object]]:
    for key, value in fields.items():
        if isinstance(value, dict):
            yield from value.items()
        elif key not in ("name", "description"):
            yield key, value
