"""Choosing quotations that are short, typical and free of one-off detail."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from detection.evidence.corpus import Episode, count_units
from detection.evidence.messages import one_off_details, without_details
from detection.patterns import Quote
from ingest.text.sentences import as_order, clauses, sentences
from ingest.text.terms import words_of

MAX_QUOTE = 160
_SAMPLE = 200
_TRIGGER = 70
# It will be another one next time.
_SERIAL = re.compile(r"(?: (?:to|as|for|on))? (?:#\d+|v?\d+(?:\.\d+)+|\d{2,}|\S*…\S*)$")
_UNFINISHED = re.compile(r"\b(?:TODO|TBD)\b")  # In a draft they would read as blanks to fill.

Said = tuple[Episode, str]


def term_shares(said: Sequence[Said]) -> dict[str, float]:
    """The share of sessions that use each term, highest first."""
    seen = {(episode.unit, term) for episode, text in said for term in words_of(text)}
    units = count_units(episode for episode, _ in said)
    return {term: count / units for term, count in Counter(sorted(term for _, term in seen)).most_common()}


def telling_sentence(episode: Episode, terms: Collection[str]) -> str:
    """The first sentence with most of `terms`."""
    parts = sentences(episode.message.ask) or [episode.message.ask]
    return max(parts, key=lambda part: sum(term in terms for term in words_of(part)))


def typical_quotes(said: Sequence[Said], limit: int = 3) -> list[Quote]:
    """In different words and from different sessions, the most typical first."""
    said = said[-_SAMPLE:]
    shares = term_shares(said)
    repeats = Counter(text for _, text in {(episode.unit, as_order(text).lower()) for episode, text in said})

    def oddities(each: Said) -> int:
        episode, text = each
        return one_off_details(without_details(text)) + len(episode.oddities.intersection(words_of(text)))

    def typicality(each: Said) -> float:
        text = each[1]
        fit = sum(shares[term] - 0.3 for term in words_of(text))
        return fit + 0.1 * min(repeats[as_order(text).lower()], 3) - 0.4 * oddities(each) - len(text) / 300

    rarest = 1 / count_units(episode for episode, _ in said) if said else 0
    quotes: list[Quote] = []
    wordings: list[set[str]] = []
    for episode, text in sorted(said, key=typicality, reverse=True):
        terms = set(words_of(text)) - episode.oddities
        repeated = terms in wordings or any(quote.session_id == episode.session.id for quote in quotes)
        odd = oddities((episode, text)) > (len(terms) > 3)
        own = sum(shares[term] <= rarest for term in terms) > 0.7 * len(terms) > 2
        poor = quotes and (odd or own or len(_shortened(text)) > 0.75 * MAX_QUOTE or not terms)
        if not (repeated or poor or _UNFINISHED.search(text)):
            quotes.append(Quote(_shortened(text), episode.session.id, episode.turn.uuid, episode.turn.at))
            wordings.append(terms)
        if len(quotes) == limit:
            break
    return quotes


def _shortened(text: str) -> str:
    text = " ".join(without_details(text).split())
    return text if len(text) <= MAX_QUOTE else (text[:MAX_QUOTE].rpartition(" ")[0] or text[:MAX_QUOTE]) + "…"


def repeated_wordings(said: Sequence[Said], terms: Collection[str]) -> list[str]:
    """The clauses with most of `terms` that were typed alike in two sessions or more, the commonest first."""
    units: dict[str, set[str]] = defaultdict(set)
    spelt: dict[str, str] = {}
    for episode, text in said:
        for wording in dict.fromkeys([as_order(text), *map(as_order, clauses(as_order(text)))]):
            if len(words_of(wording).keys() & terms) > len(terms) / 2:
                short = _SERIAL.sub("", _shortened(wording)).rstrip(" ,;")
                units[short.lower()].add(episode.unit)
                spelt[short.lower()] = short if short[:2].isupper() else short[:1].lower() + short[1:]
    repeated = [each for each in units if len(units[each]) > 1 and len(each) <= _TRIGGER]
    repeated.sort(key=lambda each: (-len(units[each]), len(each), each))
    distinct = (each for place, each in enumerate(repeated) if not any(other in each for other in repeated[:place]))
    return [spelt[each] for each in distinct][:2]
