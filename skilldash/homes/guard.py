"""A new guard. Its plan is in `skilldash.guards.plans`, beside those that change an installed one."""

from dataclasses import replace
from typing import Any

from django import forms

from detection.guards.drafts import FIELDS, chosen_guard
from detection.models import Proposal
from ingest.errors import UserError
from ingest.guards.guard import MODES
from skilldash.review.choices import Choices
from skilldash.review.forms import ChoicesForm, Text
from skilldash.writer.plans import Plan


class GuardForm(ChoicesForm):
    mode = forms.ChoiceField(required=False, choices=[(mode, mode) for mode in MODES])
    commands = Text()
    allowed = Text()
    message = Text()


def guard_context(proposal: Proposal, choices: Choices, plan: Plan) -> dict[str, Any]:
    try:
        guard, calls = chosen_guard(proposal, choices.fields)
    except UserError:  # The plan says why.
        return {}
    return {
        "guard": guard,
        "diffs": plan.writes,
        "rule": proposal.details.get("rule"),
        "call_count": len(calls),
        "session_count": len({each.family for each in calls}),
        "succeeded": [each for each in reversed(calls) if each.succeeded],
        "unsuccessful": [each for each in reversed(calls) if not each.succeeded],
    }


def revise_guard(proposal: Proposal, choices: Choices) -> Choices:
    """A form that was left as it came is no choice, so fresh evidence can still change the draft."""
    posted = {name: values for name, values in choices.fields.items() if name in FIELDS}
    of_the_rule = {name: values for name, values in choices.fields.items() if name not in FIELDS}
    try:
        is_changed = chosen_guard(proposal, posted)[0] != chosen_guard(proposal, {})[0]
    except UserError:
        is_changed = True
    fields = {**of_the_rule, **(posted if is_changed else {})}
    return replace(choices, fields=fields, made=choices.made and bool(fields or choices.folder))
