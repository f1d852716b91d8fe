"""What repeats but is not ready to accept, by theme."""

from typing import NamedTuple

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
    ranked = list(rows.order_by("-sessions", "-usefulness", "id").values_list("id", "kind"))
    ids = {title: [id for id, kind in ranked if kind in kinds] for title, kinds in THEMES.items()}
    shown = StoredPattern.objects.select_related("project").defer("data")
    by_id = shown.in_bulk([id for own in ids.values() for id in own[:_SHOWN]])
    return [
        Theme(title, [by_id[id] for id in own[:_SHOWN] if id in by_id], len(own), ",".join(THEMES[title]))
        for title, own in ids.items()
        if own
    ]
