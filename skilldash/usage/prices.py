"""What a model's tokens cost: the table that is shipped, with the user's own laid over it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import yaml

from ingest.errors import UserError
from ingest.folders import data_folder

_SHIPPED = Path(__file__).with_name("prices.yaml")
_MOST_BYTES = 100_000
HIGHEST_PRICE = 100_000
# What providers and clients put around a model's name: `us.anthropic.NAME-20250929-v1:0`, `openai/NAME`, `NAME[1m]`.
_BEFORE_NAME = re.compile(r"^.*/|^(?:[a-z]+\.)*anthropic\.")
_AFTER_NAME = re.compile(r"(?:[-@]\d{4}-?\d\d-?\d\d|-latest)?(?:-v\d:\d)?(?:\[\w+\])?$")


class Price(NamedTuple):
    """US dollars for a million tokens. A cache without a price of its own costs what input does."""

    input: float
    output: float
    cache_read: float | None = None
    cache_write: float | None = None

    def of(self, *tokens: int) -> float:
        """The tokens are in the order of the fields."""
        rates = (self.input if rate is None else rate for rate in self)
        return sum(count * rate for count, rate in zip(tokens, rates, strict=True)) / 1e6


@dataclass(frozen=True, eq=False)
class Table:
    date: date | None
    models: Mapping[str, Price | None]  # None takes a shipped price away.


@dataclass(frozen=True)
class Prices:
    shipped: Table
    own: Table
    problem: str = ""  # Why the user's file cannot be read. Nothing has a price until it can.

    def of(self, model: str) -> Price | None:
        if self.problem:
            return None
        names = (model, plain_name(model))
        found = (table.models[name] for table in (self.own, self.shipped) for name in names if name in table.models)
        return next(found, None)


_NONE = Table(None, {})


def prices_path() -> Path:
    return data_folder() / "prices.yaml"


def plain_name(model: str) -> str:
    name = _AFTER_NAME.sub("", _BEFORE_NAME.sub("", model.lower()), count=1)
    return name.replace(".", "-") if name.startswith("claude-") else name  # Copilot writes `claude-sonnet-4.5`.


def load_prices() -> Prices:
    shipped, path = _parsed(_SHIPPED.read_bytes()), prices_path()
    try:
        with path.open("rb") as file:
            return Prices(shipped, _parsed(file.read(_MOST_BYTES + 1)))
    except FileNotFoundError:
        return Prices(shipped, _NONE)
    except OSError as error:
        return Prices(shipped, _NONE, f"No spend is shown, because {path} cannot be read: {error.strerror}.")
    except UserError as error:
        return Prices(shipped, _NONE, f"No spend is shown, because {path} {error}.")


@lru_cache(maxsize=4)
def _parsed(content: bytes) -> Table:
    """An error's words continue a sentence that names the file."""
    if len(content) > _MOST_BYTES:
        raise UserError(f"is longer than {_MOST_BYTES:,} bytes")
    try:
        values = yaml.safe_load(content) or {}
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise UserError(f"is not valid YAML{f' on line {mark.line + 1}' if mark else ''}") from error
    if not isinstance(values, dict) or values.keys() - {"date", "models"}:
        raise UserError("should hold only `date` and `models`")
    day, models = values.get("date"), values.get("models") or {}
    if day is not None and type(day) is not date:
        raise UserError("should have a date such as 2026-03-02")
    if not isinstance(models, dict):
        raise UserError("should have one `name: {input: 3, output: 15}` on each line under `models`")
    return Table(day, {str(name): _price(str(name)[:80], rates) for name, rates in models.items()})


def _price(name: str, rates: object) -> Price | None:
    if rates is None:
        return None
    if not isinstance(rates, dict) or not {"input", "output"} <= rates.keys() <= set(Price._fields):
        raise UserError(f"should give {name} `input` and `output`, and at most `cache_read` and `cache_write` besides")
    for kind, rate in rates.items():
        if type(rate) not in (int, float) or not 0 <= rate <= HIGHEST_PRICE:
            raise UserError(f"should give {name} a number from 0 to {HIGHEST_PRICE:,} for `{kind}`")
    return Price(**rates)
