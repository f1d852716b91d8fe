"""Full-text search over typed messages and shell commands.

The FTS5 tables hold words and row ids but no text. They are a cache: filled after ingestion, which they would slow,
and dropped when anything is forgotten. Row ids are never reused, so the words of a deleted row match nothing.
"""

import json
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from django.db import connection, transaction
from django.db.models import Q
from django.db.models.expressions import RawSQL

from ingest.models import SearchMark
from ingest.vocabulary import Arrival, Tool

MAX_TERMS = 8
_MAX_QUERY = 400
_BATCH = 5000
# Thai, Japanese, Chinese and Korean. Each character is indexed as a word, and searched for as part of a phrase.
UNSPACED = "\u0e01-\u0e30\u3041-\u30ff\u3400-\u9fff\uac00-\ud7a3"
_UNSPACED = re.compile(f"[{UNSPACED}]")
_TERM = re.compile(r'"([^"]*)"|(\S+)')
_WORD = re.compile(r"[^\W_]+")

Term = tuple[str, ...]  # Words that must follow each other. The last may be the start of a longer one.


class _Index(NamedTuple):
    name: str
    table: str
    condition: str
    text: str


_MESSAGES = _Index(
    "search_message",
    "ingest_turn",
    f"arrival != '{Arrival.NONE}'",
    "iif(command = '', text, '/' || command || ' ' || text)",
)
_COMMANDS = _Index("search_command", "ingest_call", f"tool = '{Tool.SHELL}'", "target")


class Hit(NamedTuple):
    """The best match of one kind in a session."""

    session_id: str
    turn_uuid: str
    text: str
    matches: int
    is_command: bool


def parse_query(query: str) -> list[Term]:
    """Only letters and digits are kept, so that nothing typed is ever FTS5 syntax."""
    terms = (tuple(_WORD.findall(_spaced(quoted or bare))) for quoted, bare in _TERM.findall(query[:_MAX_QUERY]))
    return list(dict.fromkeys(filter(None, terms)))[:MAX_TERMS]


def holding(terms: Sequence[Term]) -> Q:
    """Selects the sessions that hold every term, in any of their messages and commands."""
    update_index()
    sql = " UNION ".join(
        f"SELECT session_id FROM {index.table} WHERE {_matches(index)}" for index in (_MESSAGES, _COMMANDS)
    )
    with connection.cursor() as cursor:
        found = [{row[0] for row in cursor.execute(sql, [_phrase(term)] * 2).fetchall()} for term in terms]
    return Q(id__in=RawSQL("SELECT value FROM json_each(%s)", [json.dumps(list(set.intersection(*found)))]))


def best_hits(terms: Sequence[Term], session_ids: Sequence[str]) -> list[Hit]:
    """In each session the first message and the first command to hold all the terms, or else any of them."""
    phrases = [_phrase(term) for term in terms]
    values = [" AND ".join(phrases), json.dumps(session_ids), " OR ".join(phrases)]
    hits = []
    with connection.cursor() as cursor:
        for index in (_MESSAGES, _COMMANDS):
            sql = f"""
                SELECT session_id, coalesce((
                    SELECT uuid FROM ingest_turn WHERE session_id = hit.session_id AND at <= hit.at
                    ORDER BY at DESC, position DESC LIMIT 1
                ), ''), words, matches
                FROM (
                    SELECT session_id, at, {index.text} AS words, count(*) AS matches,
                        min(at - (+{_matches(index)}) * 1e13)
                    FROM {index.table} WHERE session_id IN (SELECT value FROM json_each(%s)) AND +{_matches(index)}
                    GROUP BY session_id
                ) AS hit"""
            hits += [Hit._make((*row, index is _COMMANDS)) for row in cursor.execute(sql, values).fetchall()]
    return hits


def update_index() -> None:
    """Index the rows stored since the last time, in transactions short enough not to hold up a writer."""
    for index in (_MESSAGES, _COMMANDS):
        while _is_behind(index):
            with transaction.atomic():
                _index_batch(index)


def purge_index() -> None:
    """Leave no word of any deleted row. The next update or search builds the index again."""
    with transaction.atomic(), connection.cursor() as cursor:
        SearchMark.objects.all().delete()
        for index in (_MESSAGES, _COMMANDS):
            cursor.execute(f"DROP TABLE IF EXISTS {index.name}")


def _is_behind(index: _Index) -> bool:
    with connection.cursor() as cursor:
        newest = f"SELECT coalesce(max(id), 0) FROM {index.table}"
        sql = f"SELECT 1 FROM ingest_searchmark WHERE name = %s AND last_id >= ({newest})"
        return not cursor.execute(sql, [index.name]).fetchone()


def _index_batch(index: _Index) -> None:
    mark, new = SearchMark.objects.get_or_create(name=index.name)
    with connection.cursor() as cursor:
        if new:
            cursor.execute(f"DROP TABLE IF EXISTS {index.name}")
            cursor.execute(
                f"CREATE VIRTUAL TABLE {index.name} USING fts5"
                "(words, content='', columnsize=0, tokenize='unicode61 remove_diacritics 2')"
            )
        columns = f"id, iif({index.condition}, {index.text}, '')"
        sql = f"SELECT {columns} FROM {index.table} WHERE id > %s ORDER BY id LIMIT %s"
        rows = cursor.execute(sql, [mark.last_id, _BATCH]).fetchall()
        words = [(row, _spaced(text)) for row, text in rows if text]
        cursor.executemany(f"INSERT INTO {index.name} (rowid, words) VALUES (%s, %s)", words)
    if rows:
        SearchMark.objects.filter(name=index.name).update(last_id=rows[-1][0])


def _matches(index: _Index) -> str:
    return f"id IN (SELECT rowid FROM {index.name} WHERE words MATCH %s)"


def _phrase(term: Term) -> str:
    return f'"{" ".join(term)}"*'


def _spaced(text: str) -> str:
    return text if text.isascii() else _UNSPACED.sub(r" \g<0> ", unicodedata.normalize("NFKC", text))
