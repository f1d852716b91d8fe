"""Changing prices from the page."""

from collections.abc import Mapping
from datetime import date
from typing import Any

import yaml
from django import forms

from ingest.folders import private_folder
from ingest.models import Tally
from skilldash.usage.prices import HIGHEST_PRICE, Price, Prices, plain_name, prices_path
from skilldash.usage.scope import Scope

_HEADER = "# US dollars for a million tokens. These take the place of the shipped prices; `null` takes one away.\n"


def _rate() -> forms.FloatField:
    wrong = f"A price is a number from 0 to {HIGHEST_PRICE:,}."
    messages = dict.fromkeys(("invalid", "min_value", "max_value"), wrong)
    return forms.FloatField(required=False, min_value=0, max_value=HIGHEST_PRICE, error_messages=messages)


class PriceForm(forms.Form):
    model = forms.CharField(strip=False, max_length=500, widget=forms.HiddenInput)
    input = _rate()
    output = _rate()
    cache_read = _rate()
    cache_write = _rate()

    def clean(self) -> dict[str, Any]:
        given = {name for name in Price._fields if self.cleaned_data.get(name) is not None}
        if given and not self.errors and not given >= {"input", "output"}:
            raise forms.ValidationError("Give both input and output, or leave the whole row empty.")
        return self.cleaned_data

    @property
    def price(self) -> Price | None:
        rates = [self.cleaned_data[name] for name in Price._fields]
        return None if rates[0] is None else Price(*rates)


PriceForms = forms.formset_factory(PriceForm, extra=0)


def rows_for(prices: Prices) -> list[dict[str, Any]]:
    """The models of the stored sessions and of the user's file. Those without a price come first."""
    used = Scope().rows(Tally).exclude(model="").values_list("model", flat=True).distinct()
    names = {name if name in prices.own.models else plain_name(name) or name for name in used} | set(prices.own.models)
    found = sorted((prices.of(name) is not None, name) for name in names)
    return [{"model": name, **_rates(prices.of(name))} for _, name in found]


def save_prices(prices: Prices, chosen: Mapping[str, Price | None], today: date) -> None:
    """Only what differs from the shipped table is kept, so that the rest follows it when it is brought up to date."""
    wanted, shipped = {**prices.own.models, **chosen}, prices.shipped.models
    own = {name: price for name, price in wanted.items() if price != shipped.get(name) or name != plain_name(name)}
    if own == prices.own.models:
        return
    if not own:
        prices_path().unlink(missing_ok=True)
        return
    models = {name: _rates(price) or None for name, price in sorted(own.items())}
    text = yaml.safe_dump({"date": today, "models": models}, sort_keys=False, default_flow_style=None, width=200)
    private_folder()
    real = prices_path().resolve()  # It may be a link into the user's dotfiles.
    draft = real.with_name(f".{real.name}.new")
    draft.write_text(_HEADER + text, encoding="utf-8")
    draft.replace(real)


def _rates(price: Price | None) -> dict[str, float]:
    rates = price._asdict().items() if price else ()
    return {name: int(rate) if rate == int(rate) else rate for name, rate in rates if rate is not None}
