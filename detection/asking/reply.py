"""The shape of a model's reply. Nothing in it is believed yet."""

import json
import re
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, Field, ValidationError, field_validator, model_validator

from detection.safety.text import clipped, one_clean_line
from ingest.errors import UserError

MAX_BYTES = 2**20
MOST_PROPOSALS = 20
_OPENING = re.compile(r'\{\s*"(?:proposals|against)"')
_TEXT, _TEXTS = {"type": "string"}, {"type": "array", "items": {"type": "string"}}
_ITEM = {
    "type": "object",
    "properties": {
        **dict.fromkeys(("name", "draft", "why", "quote", "file", "old"), _TEXT),
        **dict.fromkeys(("turns", "replaces"), _TEXTS),
        "home": {"type": "string", "enum": ["skill", "rule", "edit"]},
    },
    "required": ["name", "home", "draft", "turns"],
}
_ADVICE = {"type": "object", "properties": {"name": _TEXT, "why": _TEXT}, "required": ["name"]}
SCHEMA = {
    "type": "object",
    "properties": {"proposals": {"type": "array", "items": _ITEM}, "against": {"type": "array", "items": _ADVICE}},
    "required": ["proposals"],
}


class Item(BaseModel):
    """One proposal, as the model wrote it."""

    name: str = Field(max_length=300)
    home: Literal["skill", "rule", "edit"]
    draft: str = Field(max_length=60_000)
    turns: list[str] = Field(default=[], max_length=500)
    why: str = Field(default="", max_length=2000)
    quote: list[str] = Field(default=[], max_length=20)
    replaces: list[str] = Field(default=[], max_length=50)
    file: str = Field(default="", max_length=1000)
    old: str = Field(default="", max_length=60_000)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        return {key: value for key, value in given.items() if value is not None} if isinstance(given, dict) else given

    @field_validator("quote", "replaces", mode="before")
    @classmethod
    def _one_or_more(cls, given: Any) -> Any:
        return [given] * bool(given.strip()) if isinstance(given, str) else given


class Dropped(NamedTuple):
    name: str
    why: str


class Refusal(Exception):
    """Why a proposal is dropped, in a sentence for the user."""


def decode_reply(content: bytes) -> object:
    """As people save a chat's answer: perhaps among other words, with a byte order mark, or as UTF-16."""
    if len(content) > MAX_BYTES:
        raise UserError("The reply is over 1 MB, so it is no list of proposals. Nothing was changed.")
    text = content.decode(json.detect_encoding(content), "replace")
    opening = _OPENING.search(text)
    try:
        return json.JSONDecoder().raw_decode(text, opening.start())[0] if opening else json.loads(text)
    except (ValueError, RecursionError) as error:
        where = f" (line {error.lineno})" if isinstance(error, json.JSONDecodeError) else ""
        raise UserError(f"The reply is not JSON{where}. Nothing was changed.") from None


def items_of(reply: object) -> list[Item | Dropped]:
    """One in the wrong shape does not take the others with it."""
    listed = reply.get("proposals") if isinstance(reply, dict) else None
    if not isinstance(listed, list):
        raise UserError('The reply is not in the shape {"proposals": […]}. Nothing was changed.')
    items = [_item(each, number) for number, each in enumerate(listed[:MOST_PROPOSALS], start=1)]
    if rest := listed[MOST_PROPOSALS:]:
        items.append(Dropped(f"{len(rest)} more", f"Only the first {MOST_PROPOSALS} of a reply are read."))
    return items


def advice_of(reply: object) -> list[Dropped]:
    """The mined candidates that it advises against."""
    listed = reply.get("against") if isinstance(reply, dict) else None
    named = [each for each in listed[:100] if isinstance(each, dict)] if isinstance(listed, list) else []
    return [Dropped(shown(str(each.get("name"))), str(each.get("why") or "")) for each in named]


def without_bars(text: str) -> str:
    """A brief shows a file's lines behind bars, which a model may copy. A table's rows end in one too."""
    lines = text.strip("\n").split("\n")
    barred = all(line.startswith("|") for line in lines) and not all(line.rstrip().endswith("|") for line in lines)
    return "\n".join(line[1:] for line in lines) if barred else text


def shown(text: str, limit: int = 80) -> str:
    """The model's words, fit for a message."""
    return clipped(one_clean_line(text[: 4 * limit]), limit)


def _item(given: object, number: int) -> Item | Dropped:
    try:
        return Item.model_validate(given)
    except ValidationError as error:
        name = given.get("name") if isinstance(given, dict) else None
        problem = error.errors()[0]
        where = problem["loc"]
        why = f"Its {where[0]} is in the wrong shape: {problem['msg']}." if where else "It is no object."
        return Dropped(shown(name) if isinstance(name, str) and shown(name) else f"number {number}", why)
