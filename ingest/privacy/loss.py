"""What is about to be forgotten, for those who have made something of it."""

import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from django.db.models import Q
from django.db.models.expressions import RawSQL

from ingest.models import Call, Event, Reply, Turn

_TEXTS = (
    (Turn, ("text",)),
    (Call, ("target", "output", "old", "new", "description", "prose")),
    (Reply, ("remark",)),
    (Event, ("text",)),
)


def among(values: Iterable[object]) -> RawSQL:
    """For `__in`, with more values than SQLite takes parameters."""
    return RawSQL("SELECT value FROM json_each(%s)", [json.dumps(list(values))])


@dataclass
class Loss:
    """The functions in `settings.FORGETTERS` get one inside the deleting transaction, while the rows still exist."""

    keys: Collection[int]
    sessions: frozenset[str]  # Those that go,
    trimmed: frozenset[str]  # and those that only lose some records.
    _unique: dict[str, bool] = field(default_factory=dict)

    @cached_property
    def turns(self) -> frozenset[str]:
        return frozenset(Turn.objects.filter(key__in=among(self.keys)).values_list("uuid", flat=True))

    def is_only_source(self, passage: str) -> bool:
        """Whether these words are in the records that go, and in no other."""
        if passage not in self._unique:
            self._unique[passage] = passage.casefold() in self._text and not self._remains(passage)
        return self._unique[passage]

    @cached_property
    def _text(self) -> str:
        rows = (model.objects.filter(key__in=among(self.keys)).values_list(*columns) for model, columns in _TEXTS)
        return "\n".join(" ".join(text.casefold().split()) for each in rows for row in each for text in row)

    def _remains(self, passage: str) -> bool:
        for model, columns in _TEXTS:
            holding = Q(*((f"{column}__icontains", passage) for column in columns), _connector=Q.OR)
            if model.objects.filter(holding).exclude(key__in=among(self.keys)).exists():
                return True
        return False
