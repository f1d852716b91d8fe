"""Full-text search over typed messages, slash commands and shell commands.

The FTS5 table has a row for each session, with its words but not its text. It is a cache: filled after ingestion,
which it would slow, and dropped when anything is forgotten. A session that changes gets a new row. The old one,
which such a table cannot delete, then belongs to no `SearchEntry` and matches nothing.
"""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from django.db import connection, transaction
from django.db.models import Count, Exists, Max, Min, OuterRef, Q
from django.db.models.expressions import RawSQL

from ingest.models import SearchEntry, Session
from ingest.vocabulary import EventKind, Tool

_MAX_TERMS = 16
_MAX_QUERY = 400
_BATCH = 100
_SPARE_ROWS = 200
_BETWEEN_TEXTS = " \ue000 "  # A word to FTS5, and never to a query, so no phrase spans two texts.
# Thai, Japanese, Chinese and Korean. Each character is indexed as a word, and searched for as part of a phrase.
UNSPACED = "\u0e01-\u0e30\u3041-\u30ff\u3400-\u9fff\uac00-\ud7a3"
_UNSPACED = re.compile(f"[{UNSPACED}]")
_TERM = re.compile(r'"([^"]*)"|(\S+)')
_WORD = re.compile(r"[^\W_]+")
_STROKED = str.maketrans("łøđħı", "lodhi")  # Unicode counts these as letters of their own, with no accent to drop.
_ACCENT = re.compile("[\u0300-\u036f]")

# An index that another statement made is built again, so change this one when what goes into it changes.
_CREATE = """CREATE VIRTUAL TABLE search
    USING fts5(words, content='', tokenize='unicode61 remove_diacritics 0', columnsize=0)"""
_CHOSEN = "session_id IN (SELECT value FROM json_each(%s))"
_TEXTS = f"""
    SELECT session_id, at, position, uuid, iif(command = '', text, '/' || command || ' ' || text)
    FROM ingest_turn WHERE {_CHOSEN}
    UNION ALL
    SELECT session_id, at, position, NULL, target FROM ingest_call WHERE {_CHOSEN} AND +tool = '{Tool.SHELL}'
    UNION ALL
    SELECT session_id, at, position, NULL, iif(name = '', text, '/' || name || ' ' || text) FROM ingest_event e
    WHERE {_CHOSEN} AND +kind IN ('{EventKind.COMMAND}', '{EventKind.SHELL}') AND NOT EXISTS (
        SELECT 1 FROM ingest_turn t WHERE t.session_id = e.session_id AND t.at = e.at AND t.command = nullif(e.name, '')
    )"""

Term = tuple[str, ...]  # Words that must follow each other. The last may be the start of a longer one.
Text = tuple[int, int, str | None, str]  # Time, position, a message's uuid (None for a command), and the text.


def folded(text: str) -> str:
    """Without case, accents or variant forms. The index, the query and the matches on the page all compare this."""
    if text.isascii():
        return text.lower()
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_STROKED)


def parse_query(query: str) -> list[Term]:
    """Only letters and digits are kept, so that nothing typed is ever FTS5 syntax."""
    terms = (tuple(_WORD.findall(_spaced(quoted or bare))) for quoted, bare in _TERM.findall(query[:_MAX_QUERY]))
    return list(filter(None, terms))[:_MAX_TERMS]


def as_phrase(terms: Sequence[Term]) -> Term:
    return tuple(word for term in terms for word in term)


def holding(terms: Sequence[Term]) -> Q:
    """Selects the sessions that hold every term, in any of their messages and commands."""
    update_index()
    phrases = " ".join(f'"{" ".join(term)}"*' for term in terms)
    entries = SearchEntry.objects.filter(id__in=RawSQL("SELECT rowid FROM search WHERE words MATCH %s", [phrases]))
    return Q(id__in=entries.values("session_id")) if SearchEntry.objects.exists() else Q(id__in=[])


def searched_texts(session_ids: Sequence[str]) -> dict[str, list[Text]]:
    texts = defaultdict(list)
    with connection.cursor() as cursor:
        for row in cursor.execute(_TEXTS, [json.dumps(session_ids)] * 3).fetchall():
            texts[row[0]].append(row[1:])
    return texts


def update_index() -> None:
    """Index the sessions that have changed, in transactions short enough not to hold up a writer."""
    if _is_outdated():
        purge_index()
    if not (changed := _changed()):
        return
    rows = SearchEntry.objects.aggregate(live=Count("id"), made=Max("id", default=0) - Min("id", default=0))
    if rows["made"] > 2 * rows["live"] + _SPARE_ROWS:
        purge_index()
        changed = _changed()
    for start in range(0, len(changed), _BATCH):
        _index(dict(changed[start : start + _BATCH]))


def purge_index() -> None:
    """Leave no word of any deleted session. The next update or search builds the index again."""
    with transaction.atomic(), connection.cursor() as cursor:
        SearchEntry.objects.all().delete()
        cursor.execute("DROP TABLE IF EXISTS search")


def _is_outdated() -> bool:
    with connection.cursor() as cursor:
        made = cursor.execute("SELECT sql FROM sqlite_master WHERE name = 'search'").fetchone()
    return made is not None and made[0] != _CREATE


def _changed() -> list[tuple[str, int]]:
    indexed = SearchEntry.objects.filter(session=OuterRef("pk"), digested_at=OuterRef("digested_at"))
    return list(Session.objects.filter(~Exists(indexed)).values_list("id", "digested_at"))


def _index(digested: dict[str, int]) -> None:
    with transaction.atomic(), connection.cursor() as cursor:
        if not SearchEntry.objects.exists():
            cursor.execute("DROP TABLE IF EXISTS search")
            cursor.execute(_CREATE)
        remaining = list(Session.objects.filter(id__in=digested).values_list("id", flat=True))
        texts = searched_texts(remaining)
        SearchEntry.objects.filter(session_id__in=remaining).delete()
        entries = SearchEntry.objects.bulk_create(
            SearchEntry(session_id=id, digested_at=digested[id]) for id in remaining
        )
        rows = [
            (each.id, _BETWEEN_TEXTS.join([_spaced(text[-1]) for text in texts[each.session_id]])) for each in entries
        ]
        cursor.executemany("INSERT INTO search (rowid, words) VALUES (%s, %s)", rows)


def _spaced(text: str) -> str:
    return text.lower() if text.isascii() else _UNSPACED.sub(r" \g<0> ", folded(text))
