"""The totals of each project, model and agent, with what their tokens cost."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from ingest.models import Turn
from ingest.vocabulary import MessageKind
from skilldash.usage.activity import Totals
from skilldash.usage.columns import columns
from skilldash.usage.prices import Prices
from skilldash.usage.quarters import Quarters
from skilldash.usage.scope import Owner, Scope

Key = TypeVar("Key", bound=Hashable)

_TOKENS = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")
_SUMMED = ("turns", "calls", "failed_calls", "unknown_calls", *_TOKENS)


class Share(NamedTuple):
    """Tokens go by the model of each reply. All else goes by the session's, which gave most of its replies."""

    project_id: int
    client: str
    model: str
    totals: Totals


@dataclass(frozen=True)
class Spend:
    usd: float | None  # None where no token has a price.
    unpriced_tokens: int
    unpriced_models: list[str]


@dataclass(frozen=True)
class Group:
    totals: Totals
    spend: Spend


def shares_of(scope: Scope, quarters: Quarters) -> list[Share]:
    owners = scope.owners
    places: dict[Owner, list[int]] = defaultdict(list)
    for place, (session, model) in enumerate(zip(quarters.session_ids, quarters.models, strict=True)):
        owner = owners[session]
        places[owner if owner[2] == model else (owner[0], owner[1], model)].append(place)
    sessions = Counter(map(owners.get, set(quarters.session_ids)))
    [corrected] = columns(scope.rows(Turn).filter(kind=MessageKind.CORRECTION), "session")
    corrections = Counter(map(owners.get, corrected))
    found, summed = [], [(name, quarters.sums[name]) for name in _SUMMED]
    for owner, own in places.items():
        sums = {name: sum([column[place] for place in own]) for name, column in summed}
        found.append(Share(*owner, Totals(sessions=sessions[owner], corrections=corrections[owner], **sums)))
    return found


def together(shares: Sequence[Share], prices: Prices) -> Group:
    sums = map(sum, zip(*(vars(share.totals).values() for share in shares), strict=True))
    return Group(Totals(*sums), _spend(shares, prices))


def grouped(shares: Iterable[Share], key: Callable[[Share], Key], prices: Prices) -> dict[Key, Group]:
    """Those with most tokens come first."""
    groups: dict[Key, list[Share]] = defaultdict(list)
    for share in shares:
        groups[key(share)].append(share)
    found = {name: together(own, prices) for name, own in groups.items()}
    return dict(sorted(found.items(), key=lambda item: (-item[1].totals.tokens, -item[1].totals.sessions)))


def _spend(shares: Iterable[Share], prices: Prices) -> Spend:
    amounts, unpriced = [], defaultdict[str, int](int)
    for *_, model, totals in (share for share in shares if share.totals.tokens):
        if price := prices.of(model):
            amounts.append(price.of(*(getattr(totals, name) for name in _TOKENS)))
        else:
            unpriced[model] += totals.tokens
    return Spend(sum(amounts) if amounts else None, sum(unpriced.values()), sorted(unpriced))
