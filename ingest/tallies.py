"""Adding up a session's records by the quarter of an hour."""

import json
from collections.abc import Sequence

from django.db import connection

from ingest.clock import MINUTE
from ingest.models import Tally
from ingest.vocabulary import EventKind, Outcome

QUARTER = 15 * MINUTE  # Every time zone's offset is a multiple of it, so no tally straddles a local hour.

# For each table: the rows that count, and the columns of a tally that they add to.
_SOURCES = {
    "ingest_turn": ("TRUE", {"turns": "1", "automated_turns": "automated"}),
    "ingest_event": (f"kind = '{EventKind.INTERRUPTION}' AND agent = ''", {"interruptions": "1"}),
    "ingest_call": (
        "TRUE",
        {
            "calls": "agent = ''",
            "failed_calls": f"agent = '' AND outcome = '{Outcome.FAILED}'",
            "unknown_calls": f"agent = '' AND outcome = '{Outcome.UNKNOWN}'",
            "agent_calls": "agent != ''",
        },
    ),
    "ingest_reply": (
        "TRUE",
        {
            "input_tokens": "input_tokens",
            "output_tokens": "output_tokens",
            "cache_read_tokens": "cache_read_tokens",
            "cache_write_tokens": "cache_write_tokens",
            "agent_tokens": "(agent != '') * (input_tokens + output_tokens + cache_read_tokens + cache_write_tokens)",
        },
    ),
}
COLUMNS = tuple(column for _, sums in _SOURCES.values() for column in sums)
_CHOSEN = "(SELECT value FROM json_each(%s))"

_Key = tuple[str, int, str]  # The session, the quarter and the model.


def store_tallies(session_ids: Sequence[str]) -> None:
    """A session gets a tally for its start even if, like an imported summary, it has no records."""
    ids = [json.dumps(session_ids)]
    with connection.cursor() as cursor:
        starts = cursor.execute(f"SELECT id, started_at, model FROM ingest_session WHERE id IN {_CHOSEN}", ids)
        tallies: dict[_Key, dict[str, int]] = {(id, at - at % QUARTER, model): {} for id, at, model in starts}
        models = {session: model for session, _, model in tallies}
        for table, (condition, sums) in _SOURCES.items():
            totals = ", ".join(f"total({term})" for term in sums.values())
            own_model = "model" if table == "ingest_reply" else "NULL"
            sql = (
                f"SELECT session_id, at / {QUARTER} * {QUARTER}, {own_model}, {totals} FROM {table} "
                f"WHERE session_id IN {_CHOSEN} AND {condition} GROUP BY 1, 2, 3"
            )
            for session, at, model, *values in cursor.execute(sql, ids).fetchall():
                own = tallies.setdefault((session, at, models[session]), {})  # It was active, whoever replied.
                tally = own if model is None else tallies.setdefault((session, at, model), {})
                tally.update(zip(sums, values, strict=True))
        Tally.objects.filter(session_id__in=session_ids).delete()
        cursor.executemany(
            f"INSERT INTO ingest_tally (session_id, at, model, {', '.join(COLUMNS)}) "
            f"VALUES (%s, %s, %s{', %s' * len(COLUMNS)})",
            [(*key, *(sums.get(column, 0) for column in COLUMNS)) for key, sums in tallies.items()],
        )
