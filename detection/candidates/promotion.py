"""Making a candidate of something that the inbox would not offer by itself."""

from collections.abc import Collection

from detection.candidates.catalogue import decode_pattern
from detection.candidates.composing import Form
from detection.candidates.identity import fingerprint, pattern_id
from detection.candidates.inbox import UNDECIDED, Placement, evidence_fields
from detection.candidates.names import taken_names
from detection.candidates.withholding import why_nothing_is_left
from detection.models import Proposal, StoredPattern, ViewedCandidate
from detection.observations import Observations
from detection.patterns import Pattern
from detection.ranking import rank
from detection.safety import free_name
from ingest.config import load_config
from ingest.errors import UserError
from ingest.history import load_sessions
from ingest.models import Session, Setback, Turn
from ingest.privacy.loss import among


def promote_pattern(row: StoredPattern, now: int, home: str = "") -> Proposal:
    """A second click gives the same proposal. `home` is "rule" or "skill", if it is not to be the pattern's own."""
    proposal = row.proposal or _promote(decode_pattern(row.data), row.id, now, home=home)
    StoredPattern.objects.filter(id=row.id).update(proposal=proposal)
    return proposal


def promote_turn(uuid: str, now: int) -> Proposal:
    from detection.mining import pattern_of_turn

    turn = Turn.objects.filter(uuid=uuid, session__in=Session.objects.listed()).first()
    if not turn:
        raise UserError("That turn is no longer stored.")
    [session] = load_sessions(Session.objects.filter(id=turn.session_id))
    pattern = rank([pattern_of_turn(session, uuid)], load_config(), now)[0]
    if not (pattern.quotes or pattern.actions or pattern.rules or pattern.recoveries):
        raise UserError("That turn has neither words of yours nor steps to make a draft from.")
    return _promote(pattern, pattern_id(pattern), now)


def promote_refusals(step: str, keys: Collection[int], now: int) -> Proposal:
    """A rule about the calls with these keys, which all took one step and were refused."""
    from detection.mining import pattern_of_refusals

    refused = Setback.objects.filter(key__in=among(keys))
    sessions = load_sessions(Session.objects.listed().filter(id__in=refused.values("session")))
    found = pattern_of_refusals(sessions, step, set(refused.values_list("turn_uuid", flat=True)))
    pattern = rank([found], load_config(), now)[0]
    return _promote(pattern, pattern_id(pattern), now)


def find_viewed(id_or_name: str, now: int) -> Proposal | None:
    """The candidate that a view showed under this id or name. It joins the inbox."""
    viewed = ViewedCandidate.objects.order_by("-shown_at", "id")
    found = viewed.filter(id=id_or_name).first() or viewed.filter(name=id_or_name).first()
    return _promote(decode_pattern(found.data), found.id, now, found.name) if found else None


def _promote(pattern: Pattern, id: str, now: int, name: str = "", home: str = "") -> Proposal:
    if reason := why_nothing_is_left(pattern):
        raise UserError(reason)
    observations = Observations(load_config(), now)
    taken = taken_names(observations.installed, pattern.scope, pattern.project_path)
    taken.update(
        Proposal.objects.filter(state__in=UNDECIDED, project=pattern.project_id).values_list("name", flat=True)
    )
    form = Form(free_name(name or pattern.name, taken), pattern.scope, home or pattern.home)
    fields = evidence_fields(Placement(pattern, fingerprint(pattern), Proposal()), form, observations)
    defaults = {**fields, "kind": Proposal.Kind.CANDIDATE, "created_at": now, "pinned": True}
    return Proposal.objects.get_or_create(id=id, defaults=defaults)[0]
