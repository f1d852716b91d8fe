"""What is sent is what was shown. A session that goes on meanwhile changes the brief, so the shown one is kept."""

from collections import OrderedDict

from detection.asking.brief import Brief
from ingest.config import load_config
from ingest.models import Session, Turn
from ingest.privacy.loss import among

_KEPT = 8
_shown: OrderedDict[tuple[str, str], tuple[Brief, tuple[str, ...]]] = OrderedDict()


def remember(subject: str, brief: Brief) -> Brief:
    """In memory only. `subject` names the project or the proposal that it is about."""
    _shown[subject, brief.digest] = (brief, load_config().exclude_projects)
    _shown.move_to_end((subject, brief.digest))
    while len(_shown) > _KEPT:
        _shown.popitem(last=False)
    return brief


def recall(subject: str, digest: str) -> Brief | None:
    """None if any of it may have been forgotten or excluded since."""
    brief, excluded = _shown.get((subject, digest), (None, ()))
    if brief is None or excluded != load_config().exclude_projects:
        return None
    stored = Turn.objects.filter(uuid__in=among(brief.turns), session__in=Session.objects.listed())
    return brief if stored.values("uuid").distinct().count() == len(brief.turns) else None
