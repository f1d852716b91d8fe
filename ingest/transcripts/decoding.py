"""Bytes into typed records, as forgivingly as can be done without guessing."""

import json
import re
from typing import Any, TypeVar

import msgspec
from msgspec.json import Decoder

from ingest.transcripts.records import Record

T = TypeVar("T")

ANY: Decoder[Any] = Decoder()
_TEXT: Decoder[str | None] = Decoder(str | None)
_RECORD = Decoder(Record)
_JSON = json.JSONDecoder(strict=False, parse_constant=lambda name: None)
_UNDECODABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)
_SURROGATE = re.compile("[\ud800-\udfff]")
_PADDING = re.compile("[\\s\ufeff\0]*")
_RECORD_START = re.compile(r'\{"parentUuid":|\{"timestamp":"[^"]+","(?:type|ordinal)":')
_MOST_FAULTS = 10  # Each costs a pass over the line.
_MOST_DROPPED = 20
_PATH_PART = re.compile(r"\.([\w$]+)|\[(\d+)\]")


def decode_line(line: bytes) -> tuple[list[Record], bool]:
    return decode_records(line, _RECORD)


def decode_records(line: bytes, decoder: Decoder[T]) -> tuple[list[T], bool]:
    """Return the records on a line, and whether all of it was understood."""
    try:
        return [decoder.decode(line)], True
    except _UNDECODABLE:
        return _salvage(line.decode(errors="replace"), decoder)


def decode_part(raw: msgspec.Raw | bytes, decoder: Decoder[T]) -> T | None:
    try:
        return decoder.decode(raw)
    except _UNDECODABLE:
        try:
            return _convert(_JSON.decode(bytes(raw).decode(errors="replace")), decoder)
        except (ValueError, RecursionError):
            return None


def decode_object(raw: msgspec.Raw | bytes) -> dict[str, Any]:
    value = decode_part(raw, ANY)
    return value if isinstance(value, dict) else {}


def decode_text(raw: msgspec.Raw) -> str:
    return decode_part(raw, _TEXT) or ""


def _salvage(text: str, decoder: Decoder[T]) -> tuple[list[T], bool]:
    """Read a line with a BOM, a lone surrogate, several records, or a record after a cut-off one."""
    records, faults, index = [], 0, 0
    while faults < _MOST_FAULTS and (index := _skip_padding(text, index)) < len(text):
        try:
            value, end = _JSON.raw_decode(text, index)
            record = _convert(value, decoder)
        except (ValueError, RecursionError):
            faults += 1
            if not (following := _RECORD_START.search(text, index + 1)):
                break
            index = following.start()
            continue
        records.append(record)
        index = end
    return records, not faults


def _skip_padding(text: str, index: int) -> int:
    padding = _PADDING.match(text, index)
    return padding.end() if padding else index


def _convert(value: Any, decoder: Decoder[T]) -> T:
    """A field of an unexpected type is dropped, so that it does not cost the whole record."""
    for _ in range(_MOST_DROPPED):
        clean = _SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False, allow_nan=False))
        try:
            return decoder.decode(clean.encode())
        except msgspec.ValidationError as error:
            _drop(value, str(error).partition(" - at `$")[2])
    raise ValueError("too many fields of the wrong type")


def _drop(value: Any, path: str) -> None:
    parts = [name or int(index) for name, index in _PATH_PART.findall(path)]
    if not parts:
        raise ValueError("not the expected kind of value")
    for part in parts[:-1]:
        value = value[part]
    del value[parts[-1]]
