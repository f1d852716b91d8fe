"""What a proposal's page shows."""

from dataclasses import replace
from secrets import token_hex
from typing import Any

import msgspec

from detection.candidates.inbox import pattern_of
from detection.models import Proposal
from ingest.config import load_config
from skilldash.asking.page import grounds_context
from skilldash.asking.rewrites import can_be_rewritten, waiting_rewrite
from skilldash.candidates.evidence import evidence_context
from skilldash.homes.addition import skills_for
from skilldash.models import Change
from skilldash.review.choices import OPEN_STATES, saved_choices
from skilldash.review.decisions import standing_change
from skilldash.review.destinations import is_gone, last_chosen_folder, project_folder
from skilldash.review.inbox import Filters, listed, place_of
from skilldash.review.joining import can_be_joined, partners
from skilldash.review.planners import NoPlan, Planner, plan_for, planner_for
from skilldash.review.set_aside import versions_aside
from skilldash.writer.plans import Plan
from skilldash.writer.restarts import restart_note
from skilldash.writer.retiring import retirement_of


def present(proposal: Proposal, now: int, filters: Filters | None = None) -> tuple[str, dict[str, Any]]:
    """A template and its context. A decided proposal is not planned again: its page shows what was decided."""
    context: dict[str, Any] = {
        "proposal": proposal,
        "place": place_of(proposal, filters),
        "filters": filters or Filters(),
    }
    context |= grounds_context(proposal)
    context |= {"set_aside": versions_aside(proposal), "joined": proposal.joined.order_by("name")}
    if proposal.joined_to:
        pattern = pattern_of(proposal)
        return "review/joined.html", context | (evidence_context(pattern) if pattern else {})
    if proposal.state not in OPEN_STATES or not proposal.text:
        change = standing_change(proposal)
        context["retirement"] = change and retirement_of(change)
        return "review/decided.html", {**context, "change": change, "restart": change and restart_note(change)}
    choices = saved_choices(proposal)
    if folder_missing := is_gone(project_folder(proposal, choices)):
        choices = replace(choices, folder=choices.folder or last_chosen_folder(proposal))
    plan = plan_for(proposal, choices, now)
    planner = Planner(plan_for) if isinstance(plan, NoPlan) else planner_for(proposal)
    typed = (None, choices.text.encode())
    context |= {
        "choices": choices,
        "choices_shown": msgspec.json.encode(replace(choices, scope=proposal.scope)).decode(),
        "tab": token_hex(8),
        "plan": plan,
        "movable": not proposal.is_in_place,
        "folder_missing": folder_missing,
        "can_ask": load_config().ask_enabled and can_be_rewritten(proposal),
        "rewrite": waiting_rewrite(proposal),
        "is_replaced": proposal.replaced_by_id and not listed().filter(id=proposal.id).exists(),
        "diffs": [write for write in plan.writes if (write.before, write.after) != typed or _has_several_files(plan)],
    }
    if can_be_joined(proposal) and not isinstance(plan, NoPlan):
        context |= {
            "partners": partners(proposal).values("id", "name", "home"),
            "skills": skills_for(proposal, choices),
        }
    return planner.template, context | (planner.context(proposal, choices, plan) if planner.context else {})


def _has_several_files(plan: Plan) -> bool:
    """The editor shows a new file's text, but not that a rule goes into it as well as into others."""
    return plan.kind == Change.Kind.RULE and sum(bool(each.clients) for each in plan.writes) > 1
