"""Which of the skills that were active a message is about. One that ends a turn of other work is seldom meant."""

import re
from collections.abc import Sequence

from detection.refinement.outline import named_commands
from detection.refinement.statements import terms_of
from ingest.activations import short_name
from ingest.installed import Installed, ItemKind
from ingest.steps.programs import is_look
from ingest.timeline import CallData, TurnData
from ingest.vocabulary import Tool


def concerned(active: Sequence[Installed], turn: TurnData, earlier: Sequence[TurnData]) -> list[Installed]:
    """Of several that could be meant, those that speak most of what was corrected."""
    items = [item for item in active if _could_mean(item, turn, earlier)]
    if len(items) < 2:
        return items
    said = terms_of(f"{turn.text} {turn.before}")
    overlaps = [len(said & terms_of(f"{item.name} {item.text}")) for item in items]
    return [item for item, overlap in zip(items, overlaps, strict=True) if overlap == max(overlaps)]


def _could_mean(item: Installed, turn: TurnData, earlier: Sequence[TurnData]) -> bool:
    own, other = _written(item, earlier)
    written = {path for call in turn.calls if call.writes for path in call.files}
    if not other or item.kind == ItemKind.AGENT or (written and written <= own):
        return True
    said = terms_of(turn.text)
    if said & terms_of(item.name) or (not written and _goes_back_to(item, turn.calls)):
        return True
    return not written and len(said & terms_of(item.text)) * 3 >= len(said) * 2 > 0


def _written(item: Installed, earlier: Sequence[TurnData]) -> tuple[set[str], set[str]]:
    """The files that were written since the skill was last started, and those of the work before it."""
    names = set(map(short_name, item.names))
    started = max((at for at, turn in enumerate(earlier) if names & set(map(short_name, turn.skills))), default=0)
    calls = [call for turn in earlier[started:] for call in (*turn.calls, *turn.agent_calls)]
    since = next((call.at for call in calls if call.tool == Tool.SKILL and short_name(call.target) in names), 0)
    before = [call for turn in earlier[:started] for call in (*turn.calls, *turn.agent_calls)]
    own = {call.target for call in calls if call.writes and call.at >= since}
    return own, {call.target for call in (*before, *calls) if call.writes} - own


def _goes_back_to(item: Installed, calls: Sequence[CallData]) -> bool:
    """The first thing that the agent did in answer was one of the skill's commands."""
    acting = (step.name for call in calls if call.tool == Tool.SHELL for step in call.steps if not is_look(step.name))
    first = re.sub(" -.*", "", next(acting, "\0"))
    return any(each.startswith(first) for each in named_commands(item.body)) or bool(
        terms_of(first) & terms_of(item.name)
    )
