"""Values that differ whenever what the figures rest on does, so that those can be kept until then."""

from collections.abc import Hashable

from django.db.models import Count, Max

from detection.models import LastRefresh, Proposal
from ingest.models import Label, Session


def last_refresh() -> str:
    return "".join(LastRefresh.objects.values_list("stamp", flat=True))


def stored_version() -> Hashable:
    sessions = Session.objects.values_list("project", "client").annotate(Count("id"), Max("digested_at"))
    labels = Label.objects.order_by("uuid").values_list("uuid", "kind")
    proposals = Proposal.objects.values_list("id", "name", "state", "joined_to", "replaced_by")
    return tuple(sessions), tuple(labels), last_refresh(), tuple(proposals)
