"""Reading many narrow rows."""

from typing import Any

import msgspec
from django.db.models import Aggregate, QuerySet, TextField


def columns(rows: QuerySet[Any], *fields: str) -> list[list[Any]]:
    """A list for each field, all in the same order. For 15,000 tallies it takes a third of the time that rows do."""
    arrays = {f"all_{name}": Aggregate(name, function="json_group_array", output_field=TextField()) for name in fields}
    found = rows.aggregate(**arrays)
    return [msgspec.json.decode(found[name] or "[]") for name in arrays]
