"""What the client told the model as a session began. It is read when asked for, and never stored."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from msgspec import Struct
from msgspec.json import Decoder

from ingest.installed.files import Stamp, read_start, stamp
from ingest.transcripts.decoding import decode_part

_HEAD = 1_000_000  # Bytes. Both records come before the first reply.
_ENTRY = re.compile(r"(?m)^- (?=(\S+?)(?:: | \(|$))")


class _Identity(Struct, rename="camel"):
    model_id: str = ""


class _Attachment(Struct):
    type: str = ""
    content: str = ""
    identity: _Identity | None = None


class _Record(Struct):
    attachment: _Attachment | None = None


_RECORD = Decoder(_Record)


@dataclass
class Opening:
    model: str = ""  # As the user chose it, with `[1m]` for a larger context.
    entries: dict[str, int] = field(default_factory=dict)  # The characters that each skill took in the listing.


def read_opening(path: Path) -> Opening:
    """Empty if the transcript is gone, or is of a client that did not record these."""
    return _read(path, stamp(path))


@lru_cache(maxsize=256)
def _read(path: Path, state: Stamp) -> Opening:
    opening = Opening()
    try:
        lines = read_start(path, _HEAD).split(b"\n")
    except OSError:
        return opening
    for line in lines:
        record = decode_part(line, _RECORD) if b'"skill_listing"' in line or b'"modelId"' in line else None
        if not (attachment := record and record.attachment):
            continue
        if attachment.identity:
            opening.model = opening.model or attachment.identity.model_id
        elif attachment.type == "skill_listing" and not opening.entries:
            parts = _ENTRY.split(attachment.content + "\n")
            opening.entries = {name: len(entry) + 2 for name, entry in zip(parts[1::2], parts[2::2], strict=True)}
    return opening
