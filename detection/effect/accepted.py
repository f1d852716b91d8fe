"""The aim of an accepted proposal of any kind."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePath
from typing import Any

from detection.asking.editing import new_lines
from detection.asking.grounds import grounds_of
from detection.candidates.inbox import pattern_of
from detection.effect.aims import Aim, candidate_aim, said_in
from detection.effect.inference import lesson_aim, new_skill_aim
from detection.effect.matching import Turns
from detection.effect.refinements import refinement_aim
from detection.models import Proposal
from detection.refinement.hunks import hunks_of, rejected_ids
from ingest.errors import UserError
from ingest.guards.guard import parse_guard
from ingest.redaction import redact


def aim_of(proposal: Proposal, sessions: Sequence[Turns]) -> Aim:
    if proposal.home == Proposal.Home.GUARD:
        return _guard_aim(proposal)
    skill = skill_of(proposal)
    episodes = {episode.turn.uuid: episode for turns in sessions for episode in turns}
    if proposal.kind == Proposal.Kind.REFINEMENT and (hunks := hunks_of(proposal)):
        rejected = rejected_ids(proposal.choices.get("fields", {}))
        return refinement_aim([hunk for hunk in hunks if hunk.id not in rejected], skill)
    if pattern := pattern_of(proposal):
        return candidate_aim(pattern, skill, said_in(pattern, episodes.values()))
    cited = [episodes[uuid] for uuid in proposal.turn_uuids if uuid in episodes]
    text, is_new = _written(proposal)
    if skill and is_new:
        return new_skill_aim(skill, text, cited)
    return lesson_aim(skill, text, cited, [quote.text for quote in grounds_of(proposal).quotes])


def skill_of(proposal: Proposal) -> str:
    """Empty for what goes into an instruction file, which every session loads."""
    written = [PurePath(path) for (path,) in _standing(proposal, "path")]
    if written and written[0].name == "SKILL.md":
        return written[0].parent.name
    return "" if proposal.home in (Proposal.Home.RULE, Proposal.Home.GUARD) else proposal.name


def _standing(proposal: Proposal, *columns: str) -> list[tuple[Any, ...]]:
    """Forgetting empties a proposal. The journal still has what was written, which is the user's own file."""
    written = Proposal.objects.filter(id=proposal.id, changes__state="written", changes__part_of=None)
    return list(written.order_by("-changes__id").values_list(*(f"changes__{each}" for each in columns)))


def _written(proposal: Proposal) -> tuple[str, bool]:
    """The lines that it added, and whether they are a new file."""
    before, after = next(iter(_standing(proposal, "before", "after")), (None, None))
    old, new = (bytes(each or b"").decode(errors="replace") for each in (before, after))
    return redact(new_lines(new, old)), before is None


def _guard_aim(proposal: Proposal) -> Aim:
    aim = Aim()
    for (content,) in _standing(proposal, "parts__after"):
        with suppress(UserError):  # The other parts are not guards.
            aim.add_ban(parse_guard(bytes(content or b"")))
            break
    return aim
