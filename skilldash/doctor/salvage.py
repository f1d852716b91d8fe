"""Copying what can be read of a damaged SQLite file into a new one, row by row."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

Row = tuple[Any, ...]  # Its rowid comes first.

_LOWEST, _HIGHEST = -(2**63), 2**63 - 1
_BATCH = 500
# The search index is a cache, and SQLite keeps its own tables.
_SCHEMA = """
    SELECT type, name, sql FROM sqlite_master
    WHERE sql IS NOT NULL AND tbl_name NOT LIKE 'search%' AND tbl_name NOT LIKE 'sqlite%' ORDER BY type = 'index'"""


@dataclass
class Table:
    """One of the damaged file."""

    database: sqlite3.Connection
    name: str
    columns: list[str]
    gaps: list[tuple[int, int]] = field(default_factory=list)  # The rowids that could not be read, ends included.

    def rows(self) -> Iterator[Row]:
        start, batch = _LOWEST, _BATCH
        while start <= _HIGHEST and (found := self._read(">=", start, batch)) != []:
            if found:
                yield from found
                start, batch = found[-1][0] + 1, min(_BATCH, batch * 2)
            elif batch > 1:
                batch = 1
            else:
                beyond = self._readable_beyond(start)
                yield from self._back_to(start, beyond - 1)
                start = beyond

    def _readable_beyond(self, start: int) -> int:
        step = 1
        while start + step <= _HIGHEST and self._read(">=", start + step, 1) is None:
            step += step // 4 + 1
        # From the lowest rowid, the leaps are far too long for the small numbers that most tables use.
        return 0 if start < 0 <= start + step else min(start + step, _HIGHEST + 1)

    def _back_to(self, start: int, end: int) -> Iterator[Row]:
        """The leap may have passed over sound rows."""
        while end >= start and (found := self._read("<=", end, 1)) and found[0][0] >= start:
            yield found[0]
            end = found[0][0] - 1
        self.gaps.append((start, end))

    def _read(self, comparison: str, rowid: int, limit: int) -> list[Row] | None:
        """None where there is damage. A garbled page can also give rows out of order."""
        order, names = "DESC" if comparison == "<=" else "ASC", ", ".join(f'"{name}"' for name in self.columns)
        sql = f'SELECT rowid, {names} FROM "{self.name}" WHERE rowid {comparison} ? ORDER BY rowid {order} LIMIT ?'
        with suppress(sqlite3.DatabaseError, UnicodeDecodeError):
            found = self.database.execute(sql, (rowid, limit)).fetchall()
            if all(row[0] <= rowid if comparison == "<=" else row[0] >= rowid for row in found):
                return found
        return None


def salvage(
    damaged: sqlite3.Connection, backup: sqlite3.Connection | None, new: sqlite3.Connection
) -> list[str] | None:
    """Return the tables that had gaps, which are filled from the backup. None if not even the schema is readable."""
    try:
        damaged.execute("PRAGMA writable_schema=ON")  # Or a file that is shorter than its header says will not open.
        schema = damaged.execute(_SCHEMA).fetchall()
        for _, _, sql in schema:
            new.execute(sql)
    except (sqlite3.DatabaseError, UnicodeDecodeError):
        return None
    tables = [Table(damaged, name, _columns(new, name)) for kind, name, _ in schema if kind == "table"]
    for table in tables:
        _insert(new, table, table.rows())
        if backup and table.gaps and set(table.columns) <= set(_columns(backup, table.name)):
            saved = Table(backup, table.name, table.columns).rows()
            _insert(new, table, (row for row in saved if any(start <= row[0] <= end for start, end in table.gaps)))
    return [table.name for table in tables if table.gaps] if tables else None


def _columns(database: sqlite3.Connection, table: str) -> list[str]:
    return [name for (name,) in database.execute("SELECT name FROM pragma_table_info(?)", (table,))]


def _insert(database: sqlite3.Connection, table: Table, rows: Iterator[Row]) -> None:
    names, marks = ", ".join(f'"{name}"' for name in table.columns), ", ".join("?" * len(table.columns))
    database.executemany(f'INSERT OR IGNORE INTO "{table.name}" ({names}) VALUES ({marks})', (row[1:] for row in rows))
