"""What has been gathered from one file, and the field types that the importers share."""

import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Any

import pydantic
from pydantic import AfterValidator, BeforeValidator

from ingest import clock
from ingest.batch import Batch, CallRow, SessionFacts, record_key
from ingest.imports.overlap import FIRST_POSITION, LOOSE
from ingest.redaction import excerpt
from ingest.secrets.paths import masked_path
from ingest.transcripts.thread import MAX_NAME
from ingest.transcripts.tool_uses import describe, tool_of
from ingest.vocabulary import Origin, Outcome

NOT_RECORDED = "unknown"

_MOMENT = pydantic.TypeAdapter(datetime)
_LATEST = 200_000_000_000_000  # In the year 8307, and so short of where `datetime` ends.


def _milliseconds(value: Any) -> int:
    """From ISO 8601, where no zone means UTC, or from Unix seconds or milliseconds."""
    try:
        moment = _MOMENT.validate_python(value.strip() if isinstance(value, str) else value)
    except pydantic.ValidationError:
        raise ValueError("not an ISO 8601 or Unix time") from None
    at = clock.milliseconds(moment)
    if not 0 <= at < _LATEST:
        raise ValueError("not a plausible time")
    return at


def _keyword(text: str) -> str:
    word = excerpt(unicodedata.normalize("NFKC", text), MAX_NAME).strip(" .").lower()
    return word if word.isidentifier() else ""


Time = Annotated[int, BeforeValidator(_milliseconds)]
Name = Annotated[str, AfterValidator(lambda text: excerpt(unicodedata.normalize("NFC", text.strip()), MAX_NAME))]
Keyword = Annotated[str, AfterValidator(_keyword)]
SessionId = Annotated[str, AfterValidator(lambda text: text.strip()[:MAX_NAME])]


class Imported(pydantic.BaseModel):
    """A row of another tool. A null is as good as a missing key."""

    model_config = pydantic.ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)

    @pydantic.model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        return {key: value for key, value in given.items() if value is not None} if isinstance(given, dict) else given


@dataclass
class Haul:
    folder: str  # The project that the file lies in.
    batches: dict[str, Batch] = field(default_factory=dict)
    columns: dict[str, dict[str, Any]] = field(default_factory=dict)  # Of `Session`, for a stated summary.
    corrections: dict[int, dict[str, Any]] = field(default_factory=dict)  # Columns of `Turn`, by key.
    skipped: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))  # Lines, by reason.

    def batch(self, session: str, at: int, folder: str = "") -> Batch:
        folder = folder or self.folder
        if session in ("", NOT_RECORDED):
            session = f"{LOOSE}{clock.iso_time(at)[:10]}-{record_key(folder) % 2**32:08x}"
        if session not in self.batches:
            self.batches[session] = Batch(SessionFacts(session, Origin.IMPORT, masked_path(folder), opened_at=at))
        return self.batches[session]


def next_position(batch: Batch) -> int:
    return FIRST_POSITION + len(batch.turns) + len(batch.calls) + len(batch.events)


def add_call(batch: Batch, key: int, at: int, name: str, given: dict[str, Any]) -> CallRow:
    call = CallRow(key, at, next_position(batch), "", excerpt(name, MAX_NAME), tool_of(name), outcome=Outcome.OK)
    describe(call, given)
    return batch.calls.setdefault(key, call)


def problem_of(error: pydantic.ValidationError) -> str:
    first = error.errors()[0]
    name = first["loc"][0] if first["loc"] else "row"
    if first["type"] == "missing":
        return f"no `{name}`"
    return f"a bad `{name}` ({first['msg'].removeprefix('Value error, ')})"
