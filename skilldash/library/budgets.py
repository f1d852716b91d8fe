"""How much room the skill listing has for this user, going by their settings and their latest sessions."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from django.db.models import F

from detection.safety import BUNDLED
from ingest.installed import Installed, Listing, installed_for, measure_listing
from ingest.installed.item import Override
from ingest.installed.listing import BUDGET, BUNDLED_COST, LARGE_BUDGET, item_cost
from ingest.installed.settings import has_bundled_skills, setting, skill_overrides, variable
from ingest.models import Reply, Session, Source
from ingest.transcripts.openings import Opening, read_opening
from ingest.vocabulary import CLAUDE_CODE

_RECENT = 10  # Sessions.
_FRACTION = 0.01  # Of the context, unless the settings say otherwise.
_SMALL_CONTEXT = 200_000  # Tokens.
# Measured on Claude Code 2.1.358: these have the small context, or with `[1m]` five times the room.
_OLDER = re.compile(r"claude-(?:3|(?:opus|sonnet|haiku)-4(?!-[7-9](?!\d)))")
_SMALLEST = 5_900  # A listing that was cut is as long as its budget, and no model's is below 6,000.


def listing_in(items: Iterable[Installed], project: str) -> Listing:
    """With no project, that of one that has no files of its own."""
    present = installed_for([item for item in items if item.for_claude], project)
    model, sessions = _usual_model(project)
    sources = Source.objects.filter(session_id__in=sessions).values_list("session_id", "path")
    paths = {id: path for id, path in sources if Path(path).stem == id}  # The others are its subagents'.
    openings = (read_opening(Path(paths[id])) for id in sessions if id in paths)
    opening = next((each for each in openings if each.entries or each.model), Opening())
    usual = _budget_of(model, sessions, opening)
    budget = _chosen_budget(project, usual) or _shown_budget(opening, present, usual)
    return replace(measure_listing(present), bundled=_bundled(project, opening, present), budget=budget, model=model)


def _usual_model(project: str) -> tuple[str, list[str]]:
    """Of the project's latest sessions, or else of any; and the sessions that used it, the newest first."""
    known = Session.objects.listed().filter(client=CLAUDE_CODE).exclude(model__in=("", "<synthetic>"))
    latest = known.order_by("headless", "-started_at").values_list("id", "model")
    rows = list(latest.filter(project__path=project)[:_RECENT] if project else ()) or list(latest[:_RECENT])
    model = Counter(model for _, model in rows).most_common(1)[0][0] if rows else ""
    return model, [id for id, each in rows if each == model]


def _budget_of(model: str, sessions: list[str], opening: Opening) -> int:
    if not _OLDER.search(model):
        return LARGE_BUDGET
    context = F("input_tokens") + F("cache_read_tokens") + F("cache_write_tokens")
    replies = Reply.objects.filter(session_id__in=sessions, model=model).alias(context=context)
    is_large = opening.model.endswith("[1m]") or replies.filter(context__gt=_SMALL_CONTEXT).exists()
    return 5 * BUDGET if is_large else BUDGET


def _chosen_budget(project: str, usual: int) -> int:
    if re.fullmatch("[0-9]{1,9}", characters := variable("SLASH_COMMAND_TOOL_CHAR_BUDGET", project)):
        return int(characters)
    fraction = setting("skillListingBudgetFraction", project)
    return round(usual * fraction / _FRACTION) if isinstance(fraction, int | float) and 0 < fraction <= 1 else 0


def _shown_budget(opening: Opening, present: list[Installed], usual: int) -> int:
    """What the client did beats what is known of the model: it cut a listing to size, or it sent a longer one."""
    length = sum(opening.entries.values())
    bare = [item for item in present if opening.entries.get(item.name) == len(f"- {item.name}\n") < item_cost(item)]
    if bare and length >= _SMALLEST:
        return round(length, -2)
    return usual if length <= usual else max(length, 5 * BUDGET if usual == BUDGET else 0)


def _bundled(project: str, opening: Opening, present: list[Installed]) -> int:
    """They differ from one version of the client to the next."""
    if not has_bundled_skills(project):
        return 0
    overrides, replaced = skill_overrides(project), {item.name for item in present}
    shown = {name: size for name, size in opening.entries.items() if name in BUNDLED}
    sizes = (
        len(f"- {name}\n") if overrides.get(name) == Override.NAME_ONLY else size
        for name, size in shown.items()
        if name not in replaced and overrides.get(name) not in (Override.OFF, Override.TYPED_ONLY)
    )
    return sum(sizes) if shown else BUNDLED_COST
