"""Projects, models and agents side by side."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from ingest.clients import client_name
from ingest.vocabulary import CLAUDE_CODE
from skilldash.usage.prices import Prices
from skilldash.usage.shares import Group, Key, Share, grouped, together
from skilldash.usage.window import Window
from skilldash.usage.wording import counted

_MOST_ROWS = 30  # The rest are added up in one more.


@dataclass(frozen=True)
class Rival:
    name: str
    url: str  # Its sessions. Empty for a model that never led one.
    group: Group


@dataclass(frozen=True)
class Comparison:
    id: str
    title: str
    rows: list[Rival]


def comparisons(window: Window, shares: Sequence[Share], prices: Prices, labels: Mapping[int, str]) -> list[Comparison]:
    def compare(field: str, noun: str, key: Callable[[Share], Key], name: Callable[[Key], str]) -> Comparison:
        """`field` is the filter of the Sessions page."""
        groups = grouped(shares, key, prices)
        shown = dict(list(groups.items())[:_MOST_ROWS])
        rows = [
            Rival(name(id), window.sessions_url(**{field: id}) if id and group.totals.sessions else "", group)
            for id, group in shown.items()
        ]
        if rest := [share for share in shares if key(share) not in shown]:
            rows.append(Rival(counted(len(groups) - len(shown), "other"), "", together(rest, prices)))
        return Comparison(f"{field}s", counted(len(groups), noun), rows)

    found = []
    if len({share.project_id for share in shares}) > 1:
        found.append(compare("project", "project", lambda share: share.project_id, lambda id: labels.get(id, "")))
    if any(share.client != CLAUDE_CODE for share in shares) and not window.client:
        found.append(compare("client", "agent", lambda share: share.client, client_name))
    return [*found, compare("model", "model", lambda share: share.model, lambda name: name or "Not recorded")]
