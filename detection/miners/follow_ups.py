"""Follow-ups: what the user has to ask for after the agent thinks that it has finished."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from detection.evidence.actions import action_of
from detection.evidence.corpus import Corpus, Episode, count_units
from detection.evidence.cues import Cue, index_cues, surprise
from detection.evidence.messages import as_order
from detection.evidence.quotes import telling_sentence, typical_quotes
from detection.evidence.roles import role_of
from detection.evidence.vocabulary import FAILURE, VERBS
from detection.evidence.words import BY_PRODUCT_TERMS, term_of, words_of
from detection.patterns import Kind, Pattern, Rule

_SHORT = 12  # Terms. A longer message is a new task.
_SURPRISE = 6
_VERB_TERMS = frozenset(map(term_of, VERBS))


def mine(corpus: Corpus) -> Iterator[Pattern]:
    short = [ask for ask in corpus.asks if len(ask.words) <= _SHORT]
    reports = list(_missed_checks(short, corpus.floor))
    yield from (_check_rule(name, episodes) for name, episodes in reports)
    taken = {episode for _, episodes in reports for episode in episodes}
    later = [ask for ask in short if _follows_a_change(ask) and not ask.message.pasted and ask not in taken]
    for cue, episodes in _asked_again(later, corpus.floor):
        yield _follow_up(cue, episodes)


def _follows_a_change(episode: Episode) -> bool:
    earlier = episode.previous
    for _ in range(3):
        if earlier and "edit" not in earlier.features:
            earlier = earlier.previous
    return bool(earlier and "edit" in earlier.features)


def _missed_checks(asks: list[Episode], floor: int) -> Iterator[tuple[str, list[Episode]]]:
    """The user names a check that the agent had not just run, and it turns out to fail."""
    reports = defaultdict(list)
    for ask in asks:
        check = next((run for run in ask.runs if role_of(run.name).check), None)
        if not check or (ask.previous and check.name in ask.previous.features) or check.name not in ask.features:
            continue
        named = term_of(check.name.rpartition(" ")[2]) in ask.words
        if named and (FAILURE.search(ask.message.ask) or not check.clean):
            reports[check.name].append(ask)
    return ((name, episodes) for name, episodes in reports.items() if count_units(episodes) >= floor)


def _check_rule(name: str, episodes: list[Episode]) -> Pattern:
    action = action_of(episodes, name)
    quotes = typical_quotes([(each, telling_sentence(each, words_of(name))) for each in episodes])
    rule = Rule("", action.sessions, follow_up=True, variants=[quote.text for quote in quotes], command=action.command)
    occurrences = [episode.occurrence(succeeded=True, failed_calls=1) for episode in episodes]
    return Pattern(
        Kind.RULE, f"missed {name}", occurrences, quotes=quotes, actions=[action], rules=[rule], specificity=0.9
    )


def _asked_again(asks: list[Episode], floor: int) -> Iterator[tuple[Cue, list[Episode]]]:
    """Pairs of words that go together, of which one names a by-product of any change, such as tests or docs."""
    counts = Counter(term for ask in asks for term in ask.words)
    scored = [
        (surprise(len(episodes), counts[cue[0]], counts[cue[1]], len(asks)), cue, episodes)
        for cue, episodes in index_cues(asks, max(floor, 2)).items()
        if len(cue) == 2 and BY_PRODUCT_TERMS.intersection(cue)
    ]
    taken: set[Episode] = set()
    for score, cue, episodes in sorted(scored, key=lambda each: (-count_units(each[2]), -each[0], each[1])):
        fresh = [episode for episode in episodes if episode not in taken]
        sure = (
            score >= _SURPRISE
            or len(episodes) >= len(asks) / 2
            or len(episodes) >= 0.6 * min(counts[term] for term in cue)
        )
        if sure and count_units(fresh) >= floor and len(fresh) > len(episodes) / 2:
            taken.update(fresh)
            yield cue, fresh


def _follow_up(cue: Cue, episodes: list[Episode]) -> Pattern:
    quotes = typical_quotes([(episode, telling_sentence(episode, cue)) for episode in episodes])
    orders = [as_order(quote.text) for quote in quotes]
    order = next((order for order in orders if _is_order(order, cue)), "")
    spelt = words_of(order or next(iter(orders), "")) | {t: w for t, w in episodes[0].words.items() if t in cue}
    rule = Rule(order, count_units(episodes), follow_up=True, variants=[quote.text for quote in quotes])
    return Pattern(
        Kind.RULE,
        " ".join(cue),
        [episode.occurrence(succeeded=True, corrections=1) for episode in episodes],
        quotes=quotes,
        words=[word.lower() for term, word in spelt.items() if term in cue],
        rules=[rule],
        specificity=0.7 if order else 0.55,
    )


def _is_order(text: str, cue: Cue) -> bool:
    verb = term_of(text.partition(" ")[0])
    return verb in _VERB_TERMS and verb in cue
