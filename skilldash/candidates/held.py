"""What repeats but is not ready to accept, by theme."""

from typing import NamedTuple

from django.db.models import Count

from detection.candidates.catalogue import held_back
from detection.models import StoredPattern
from detection.patterns import Kind
from skilldash.candidates.browsing import narrowed

THEMES = {
    "What you keep saying": (Kind.RULE,),
    "What you keep asking for": (Kind.REQUEST,),
    "What keeps failing": (Kind.RECOVERY,),
    "What the agent does by itself": (Kind.ROUTINE, Kind.COMMAND, Kind.TOOL),
    "Files that change together": (Kind.FILE_GROUP,),
}
_SHOWN = 5  # Of each theme. The Patterns page has the rest.


class Theme(NamedTuple):
    title: str
    rows: list[StoredPattern]
    total: int
    kinds: str  # As the Patterns page takes them.


def themes(project: str, words: str) -> list[Theme]:
    rows = narrowed(held_back(), {"project": project, "q": words})
    counts = dict(rows.order_by().values_list("kind").annotate(Count("id")))
    rows = rows.select_related("project").defer("data").order_by("-sessions", "-usefulness", "id")
    return [
        Theme(title, list(rows.filter(kind__in=kinds)[:_SHOWN]), total, ",".join(kinds))
        for title, kinds in THEMES.items()
        if (total := sum(counts.get(kind, 0) for kind in kinds))
    ]
