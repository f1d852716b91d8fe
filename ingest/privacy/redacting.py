"""Redacting what is already stored, once for each change of the rules. Its transcripts may be gone."""

import zlib
from functools import cache
from pathlib import Path

from django.db import connection

_RULES = Path(__file__).parents[1] / "secrets"


def redact_stored() -> None:
    """Before anything is read again, which would leave the old rows in the database's free pages unseen."""
    with connection.cursor() as cursor:
        if cursor.execute("PRAGMA user_version").fetchone()[0] != rules_stamp():
            from ingest.privacy.sweep import sweep

            sweep()
            cursor.execute(f"PRAGMA user_version = {rules_stamp()}")


@cache
def rules_stamp() -> int:
    """It is kept in the database's header, so a copy that is put back is cleaned too."""
    return zlib.crc32(b"".join(path.read_bytes() for path in sorted(_RULES.glob("*.py")))) % (2**31 - 1) + 1
