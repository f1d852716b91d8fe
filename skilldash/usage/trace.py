"""The setbacks behind a figure, one by one."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from ingest.models import Call, Setback, Turn
from ingest.privacy.loss import among
from skilldash.usage.costs import plain_setbacks, setbacks_of
from skilldash.usage.scope import Scope
from skilldash.usage.themes import Theme


@dataclass(frozen=True)
class Entry:
    setback: Setback
    command: str  # Empty for a correction.
    text: str  # The error, or what the user said.


def setbacks_behind(scope: Scope, theme: Theme | None, themes: Sequence[Theme]) -> QuerySet[Setback]:
    """Latest first. Without a theme, those that are in none."""
    if theme:
        return setbacks_of(scope, [theme]).order_by("-at", "key")
    claimed = among([each.key for other in themes for each in other.setbacks])
    return plain_setbacks(scope).exclude(key__in=claimed).order_by("-at", "key")


def entries(setbacks: Sequence[Setback]) -> list[Entry]:
    keys = [each.key for each in setbacks]
    calls = Call.objects.filter(key__in=keys).values_list("key", "name", "target", "steps", "output")
    texts = {key: (target if steps else f"{name} {target}", output) for key, name, target, steps, output in calls}
    texts |= {key: ("", text) for key, text in Turn.objects.filter(key__in=keys).values_list("key", "text")}
    return [Entry(each, *texts.get(each.key, ("", ""))) for each in setbacks]
