"""Giving each copied record one owner, and each family of forks one name.

Both follow from what the files hold, so the order in which they were read makes no difference.
"""

from collections import defaultdict
from collections.abc import Iterable

from django.db import connection, transaction
from django.db.models import Q

from ingest.clients import CLIENTS
from ingest.models import Call, Holder, Session, Turn
from ingest.store import RECORDS

Holders = dict[int, dict[str, int]]  # key -> session -> position


def settle_forks() -> None:
    """Settle every record that a stale session shares. The sessions that it touches become stale too."""
    for group in _relatives(set(Session.objects.filter(stale=True).values_list("id", flat=True))):
        _settle(group)
    _join_named_forks()


def _join_named_forks() -> None:
    """A fork whose agent copies nothing under the same ids is known only by the parent that it names."""
    naming = [each.id for each in CLIENTS.values() if not each.forks_copy]
    forks = Session.objects.filter(client__in=naming).exclude(forked_from="")
    if not forks.filter(stale=True).exists():
        return
    parents = dict(forks.values_list("id", "forked_from"))
    for session, family in forks.values_list("id", "family"):
        root = session
        for _ in range(_depth(session, parents)):
            root = parents[root]
        if root != family:
            Session.objects.filter(id=session).update(family=root, stale=True)


def _relatives(stale: set[str]) -> list[set[str]]:
    with connection.cursor() as cursor:
        pairs = cursor.execute(
            "SELECT DISTINCT a.session_id, b.session_id FROM ingest_holder a "
            "JOIN ingest_holder b ON a.key = b.key AND a.session_id <= b.session_id"
        ).fetchall()
    return [group for group in _connected(pairs) if group & stale]


def _connected(links: Iterable[Iterable[str]]) -> list[set[str]]:
    groups: dict[str, set[str]] = {}
    for link in links:
        joined = set().union(*(groups.get(member, {member}) for member in link))
        groups.update(dict.fromkeys(joined, joined))
    return list({id(group): group for group in groups.values()}.values())


def _settle(sessions: set[str]) -> None:
    holders: Holders = defaultdict(dict)
    shared = Holder.objects.filter(session_id__in=sessions)
    for key, session, position in shared.values_list("key", "session_id", "position"):
        holders[key][session] = position
    rank = _ranks(sessions).__getitem__
    owners = [(owner := min(held, key=rank), held[owner], key) for key, held in holders.items()]
    # A plan carried into a fresh session repeats a marker of the old one. Only shared work makes a family.
    work = [
        key
        for model in (Turn, Call)
        for key in model.objects.filter(key__in=shared.values("key")).values_list("key", flat=True)
    ]
    with transaction.atomic(), connection.cursor() as cursor:
        for model in RECORDS:
            table = model._meta.db_table
            cursor.executemany(f"UPDATE {table} SET session_id = %s, position = %s WHERE key = %s", owners)
        Session.objects.filter(id__in=sessions).update(stale=True, family="")
        for family in _connected({frozenset(holders[key]) for key in work}):
            Session.objects.filter(id__in=family).update(family=min(family, key=rank))


def _ranks(sessions: set[str]) -> dict[str, tuple[int, int, list[int], str]]:
    """An original comes before its forks: by what the copies say, by age, then by who went on first."""
    rows = list(Session.objects.filter(id__in=sessions).values_list("id", "forked_from", "opened_at"))
    parents = {session: parent for session, parent, _ in rows}
    return {session: (_depth(session, parents), at, _turn_times(session), session) for session, _, at in rows}


def _turn_times(session: str) -> list[int]:
    held = Q(session_id=session) | Q(key__in=Holder.objects.filter(session_id=session).values("key"))
    return list(Turn.objects.filter(held).order_by("at").values_list("at", flat=True))


def _depth(session: str, parents: dict[str, str]) -> int:
    depth = 0
    while (session := parents.get(session, "")) and depth <= len(parents):
        depth += 1
    return depth
