"""Writing a reader's rows. Plain SQL: building model instances would cost more than reading the files."""

import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import fields
from functools import cache
from operator import attrgetter
from pathlib import PurePath
from typing import Any

from django.db import connection, transaction
from django.db.models import Model
from msgspec import structs

from ingest.batch import Batch, Bookmark, CallRow, Piece, Result, Row, SessionFacts
from ingest.models import Call, Event, Reply, Session, Source, Turn
from ingest.projects import ProjectFinder
from ingest.vocabulary import Origin, Outcome

RECORDS = (Turn, Call, Reply, Event)

_BOOKMARK_COLUMNS = tuple(field.name for field in fields(Bookmark))
_BOOKMARK_VALUES = attrgetter(*_BOOKMARK_COLUMNS)
_TOKENS = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")
_MERGE_REPLY = "DO UPDATE SET " + ", ".join(
    [f"{column} = coalesce(nullif(excluded.{column}, ''), {column})" for column in ("text", "remark")]
    + [f"{column} = max({column}, excluded.{column})" for column in _TOKENS]
)
# A session's own transcript knows better than a subagent's file or an import, in whichever order they come.
_MERGE_SESSION = "DO UPDATE SET stale = 1, " + ", ".join(
    f"{column} = CASE excluded.origin WHEN '{Origin.TRANSCRIPT}' THEN excluded.{column} ELSE {column} END"
    for column in (*SessionFacts.__struct_fields__[1:], "project_id")
)
# A file that is read again begins each call anew, which must not undo its result.
_REVISE_CALL = (
    "DO UPDATE SET "
    + ", ".join(
        f'"{column}" = excluded."{column}"' for column in CallRow.__struct_fields__[len(Row.__struct_fields__) :]
    )
    + f" WHERE excluded.outcome != '{Outcome.PENDING}' OR outcome = '{Outcome.PENDING}'"
)
_COMPLETE_CALL = f"""
    UPDATE ingest_call SET outcome = %s, ended_at = %s, output = %s, run = %s
    WHERE key = %s AND (outcome = '{Outcome.PENDING}' OR ended_at > %s)"""


def load_bookmarks() -> dict[str, Bookmark]:
    return {row[0]: Bookmark(*row) for row in Source.objects.values_list(*_BOOKMARK_COLUMNS)}


def store(pieces: Sequence[Piece], projects: ProjectFinder) -> None:
    """Store rows with the bookmarks that follow them, so that a kill loses and repeats nothing."""
    roots = [projects.root(piece.batch.session.cwd) for piece in pieces]  # May run git: not under the lock.
    with transaction.atomic():
        for piece, root in zip(pieces, roots, strict=True):
            if piece.batch.session.id:
                _drop_superseded(piece)
                store_batch(piece.batch, projects.project_id(root))
        merge = "DO UPDATE SET " + ", ".join(f'"{name}" = excluded."{name}"' for name in _BOOKMARK_COLUMNS)
        _insert(Source, _BOOKMARK_COLUMNS, [_BOOKMARK_VALUES(piece.bookmark) for piece in pieces], "path", merge)


def store_batch(batch: Batch, project_id: int) -> None:
    facts = structs.asdict(batch.session) | {"project_id": project_id}
    facts |= {name: json.dumps(value) for name, value in facts.items() if isinstance(value, list)}
    _insert(Session, tuple(facts), [tuple(facts.values())], "id", _MERGE_SESSION)
    session = batch.session.id
    _store_rows(Turn, session, batch.turns)
    _store_rows(Event, session, batch.events)
    _store_rows(Reply, session, batch.replies.values(), _MERGE_REPLY)
    if batch.revises:
        _store_rows(Call, session, batch.calls.values(), _REVISE_CALL)
        for model in (Turn, Event) if batch.retracted else ():
            model.objects.filter(session_id=session, key__in=batch.retracted).delete()
        return
    results = dict(batch.late_results)
    for key in _store_rows(Call, session, batch.calls.values()):
        if (call := batch.calls[key]).outcome != Outcome.PENDING:
            results[key] = Result(call.outcome, call.ended_at, call.output, call.run)
    _execute_many(_COMPLETE_CALL, [(*structs.astuple(r), key, r.ended_at) for key, r in results.items()])


def _store_rows(model: type[Model], session: str, rows: Collection[Row], merge: str = "DO NOTHING") -> list[int]:
    """Return the keys that were already stored. Where another session has them, note both as holders."""
    if not rows:
        return []
    positions = {row.key: row.position for row in rows}
    with connection.cursor() as cursor:
        known = cursor.execute(
            f"SELECT key, session_id, position FROM {model._meta.db_table} "
            "WHERE key IN (SELECT value FROM json_each(%s))",
            [json.dumps(list(positions))],
        ).fetchall()
    shared = [row for row in known if row[1] != session]
    holders = shared + [(key, session, positions[key]) for key, _, _ in shared]
    _execute_many("INSERT OR IGNORE INTO ingest_holder (key, session_id, position) VALUES (%s, %s, %s)", holders)
    columns = ("session_id", *next(iter(rows)).__struct_fields__)
    _insert(model, columns, [(session, *structs.astuple(row)) for row in rows], "key", merge)
    return [key for key, _, _ in known]


def _drop_superseded(piece: Piece) -> None:
    if not piece.supersedes:
        return
    path, session = piece.bookmark.path, piece.batch.session.id
    copies = Source.objects.filter(session_id=session, path__endswith=PurePath(path).name).exclude(path=path)
    if not copies.exists():  # A copy from another machine may have held more.
        for model in RECORDS:
            model.objects.filter(session_id=session, agent__in=piece.supersedes).delete()


def _insert(model: type[Model], columns: tuple[str, ...], rows: Iterable[Any], unique: str, merge: str) -> None:
    _execute_many(f"{_insert_sql(model, columns)} ON CONFLICT ({unique}) {merge}", list(rows))


@cache
def _insert_sql(model: type[Model], columns: tuple[str, ...]) -> str:
    """Columns that are not named get the model's defaults, which the database does not know."""
    values = dict.fromkeys(columns, "%s")
    for field in model._meta.concrete_fields:
        if field.column and field.column not in values and field.has_default():
            default = field.get_default()
            literal = json.dumps(default) if isinstance(default, list | dict) else default
            values[field.column] = f"'{literal}'" if isinstance(literal, str) else str(int(literal))
    names = ", ".join(f'"{name}"' for name in values)
    return f"INSERT INTO {model._meta.db_table} ({names}) VALUES ({', '.join(values.values())})"


def _execute_many(sql: str, rows: list[Any]) -> None:
    if rows:
        with connection.cursor() as cursor:
            cursor.executemany(sql, rows)
