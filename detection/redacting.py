"""Taking newly recognised secrets out of patterns and proposals."""

from contextlib import suppress
from pathlib import Path

from detection.models import (
    Ask,
    Effect,
    LastRefresh,
    MinedProject,
    Proposal,
    ScannedSession,
    StoredOccasion,
    StoredPattern,
    ViewedCandidate,
)
from ingest.privacy.sweep import Sweep, map_text, without

_TEXTS = ("summary", "draft", "details")
# The user may have typed something like a secret on purpose, so these lose only what was found elsewhere.
_USERS = ("edited", "choices", "reason")
_REBUILT = (Effect, LastRefresh, MinedProject, ScannedSession, StoredOccasion, StoredPattern, ViewedCandidate)


def redact_evidence(sweep: Sweep) -> None:
    proposals = list(Proposal.objects.all())
    cleaned = [_redacted(proposal, sweep) for proposal in proposals]
    asks = [(ask, sweep.redacted([ask.outcome, ask.problem])) for ask in Ask.objects.all()]
    if not sweep.secrets:
        return
    for proposal, values in zip(proposals, cleaned, strict=True):
        values |= {name: getattr(proposal, name) for name in _USERS}
        values = _renamed(proposal, without(sweep.secrets - _own_secrets(proposal, sweep), values), sweep)
        if any(value != getattr(proposal, name) for name, value in values.items()):
            Proposal.objects.filter(id=proposal.id).update(**values, revision="")
    for ask, texts in asks:
        ask.outcome, ask.problem = without(sweep.secrets, texts)
        ask.save(update_fields=["outcome", "problem"])
    for model in _REBUILT:
        model._default_manager.all().delete()


def _redacted(proposal: Proposal, sweep: Sweep) -> dict[str, object]:
    """A draft that changes a file repeats its other lines. Accepting it must not write a mask over them."""
    own = _target_text(proposal)

    def redacted(text: str) -> str:
        if not own:
            return str(sweep.redacted(text))
        return "".join(line if line.strip() in own else sweep.redacted(line) for line in text.splitlines(True))

    return {name: map_text(getattr(proposal, name), redacted) for name in _TEXTS}


def _own_secrets(proposal: Proposal, sweep: Sweep) -> set[str]:
    text = _target_text(proposal)
    return {secret for secret in sweep.secrets if secret in text}


def _target_text(proposal: Proposal) -> str:
    """The file of an accepted proposal has the draft's own lines in it."""
    with suppress(OSError, ValueError):
        if proposal.state != Proposal.State.ACCEPTED and (path := Path(proposal.target)).is_file():
            return path.read_text(encoding="utf-8", errors="replace")
    return ""


def _renamed(proposal: Proposal, values: dict[str, object], sweep: Sweep) -> dict[str, object]:
    """A name is made of a request's words. It has to stay a valid one, in the frontmatter too."""
    from detection.safety import slug  # A new database is swept too, and has no proposal to import this for.

    name = without({slug(secret) for secret in sweep.secrets}, proposal.name, "redacted")
    if name == proposal.name or proposal.is_in_place:
        return values
    spellings = (proposal.name, without(sweep.secrets, proposal.name))
    renamed = map_text(values, lambda text: text.replace(spellings[0], name).replace(spellings[1], name))
    return {**renamed, "name": name}
