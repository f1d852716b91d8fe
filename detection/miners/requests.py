"""Requests: what the user keeps asking for in different words, and the steps that then follow.

Two searches propose groups of turns. DBSCAN finds turns that are alike as a whole; cues find loosely worded
ones by the word or two that they share and the rare step that follows.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from math import log
from statistics import fmean

from detection.evidence.actions import action_specificity, actions_of, support
from detection.evidence.clustering import cluster
from detection.evidence.corpus import TEST_EDIT, Corpus, Episode, count_units
from detection.evidence.cues import find_cues
from detection.evidence.messages import argument_kind, sentences, without_details
from detection.evidence.quotes import telling_sentence, term_shares, typical_quotes
from detection.evidence.roles import role_of, step_specificity
from detection.evidence.words import words_of
from detection.patterns import Action, Kind, Pattern, Rule
from ingest.clock import local_time

_ALIKE = 0.6
_PARAGRAPH = 10  # Shared terms from which a request is a text that the user retypes.
_LIFT = 3  # How much more often than elsewhere a step must follow, to set a request apart.
_MOST_ACTIONS = 9


@dataclass
class Group:
    episodes: list[Episode]
    terms: list[str]  # Those that most of the messages share.
    telling: list[str]  # The features that set them apart.

    @property
    def retyped(self) -> bool:
        return len(self.terms) >= _PARAGRAPH

    @property
    def pasted(self) -> bool:
        return fmean(episode.message.pasted for episode in self.episodes) >= 0.6


def mine(corpus: Corpus) -> Iterator[Pattern]:
    alike = [_group(corpus, episodes) for episodes in _alike(corpus)]
    retyped = [group for group in alike if group.retyped]
    taken = {episode for group in retyped for episode in group.episodes}
    cued = [_group(corpus, each) for each in find_cues([ask for ask in corpus.asks if ask not in taken], corpus.floor)]
    for group in _distinct(corpus, [*retyped, *cued, *(group for group in alike if not group.retyped)]):
        yield request_of(corpus, group)


def _alike(corpus: Corpus) -> list[list[Episode]]:
    asks = corpus.asks
    channels = [
        (0.76, [list(ask.words) for ask in asks]),
        (0.18, [list(ask.features) or ["nothing"] for ask in asks]),
        (0.03, [[call.target.rpartition(".")[2] for call in ask.edits] or ["none"] for ask in asks]),
        (0.03, [[ask.turn.phase, ask.turn.outcome, str(local_time(ask.turn.at).hour // 6)] for ask in asks]),
    ]
    groups = [[asks[index] for index in indexes] for indexes in cluster(channels, _ALIKE, max(corpus.floor, 2))]
    return [episodes for episodes in groups if count_units(episodes) >= corpus.floor]


def _group(corpus: Corpus, episodes: list[Episode]) -> Group:
    counts = Counter(term for episode in episodes for term in episode.words)
    terms = [term for term, count in counts.most_common() if count > len(episodes) / 2]
    features = Counter(feature for episode in episodes for feature in episode.features)
    telling = [
        feature
        for feature, count in features.most_common()
        if count >= len(episodes) / 2 and feature != "edit" and _stands_out(corpus, feature, count, len(episodes))
    ]
    return Group(episodes, terms, telling)


def _stands_out(corpus: Corpus, feature: str, count: int, among: int) -> bool:
    elsewhere = (len(corpus.with_feature[feature]) - count) / max(len(corpus.episodes) - among, 1)
    return count / among >= _LIFT * elsewhere


def _distinct(corpus: Corpus, groups: list[Group]) -> list[Group]:
    """A group that shares most of its turns with an earlier one is the same request, unless it adds a step."""
    kept: list[Group] = []
    owners: dict[Episode, int] = {}
    for group in groups:
        owner, shared = next(iter(Counter(owners[e] for e in group.episodes if e in owners).most_common(1)), (0, 0))
        same = shared and shared >= min(len(group.episodes), len(kept[owner].episodes)) / 2
        if same and not _adds_a_step(group, kept[owner]):
            kept[owner] = _widened(corpus, kept[owner], group)
            owners.update((episode, owner) for episode in kept[owner].episodes if episode not in owners)
        elif group.terms:
            owners.update((episode, len(kept)) for episode in group.episodes if episode not in owners)
            kept.append(group)
    return kept


def _adds_a_step(group: Group, wider: Group) -> bool:
    terms = set(group.terms) - set(wider.terms)
    steps = [name for name in group.telling if name not in wider.telling and not role_of(name).check]
    return bool(terms) and not wider.retyped and any(step_specificity(name) > 0.3 for name in steps)


def _widened(corpus: Corpus, group: Group, other: Group) -> Group:
    """With the other's turns in which the same thing was done."""
    known, needed = set(group.episodes), group.telling[:2]
    fitting = [each for each in other.episodes if each not in known and all(name in each.features for name in needed)]
    if not fitting or group.retyped:
        return group
    wider = _group(corpus, sorted([*group.episodes, *fitting], key=lambda episode: episode.turn.at))
    return wider if wider.terms else group


def request_of(corpus: Corpus, group: Group) -> Pattern:
    episodes = group.episodes
    said = [(episode, telling_sentence(episode, group.terms)) for episode in episodes]
    if group.retyped:
        said = [(episode, (sentences(episode.message.ask) or [episode.message.ask])[0]) for episode in episodes]
    shared = [term for term, share in term_shares(said).items() if share >= 0.4]
    quotes, actions = typical_quotes(said), _actions(corpus, group)
    kinds = Counter(argument_kind(text) for _, text in said).most_common(1)[0]
    return Pattern(
        Kind.REQUEST,
        " ".join(sorted(group.terms[:6])),
        [episode.occurrence(corrections=episode.corrected) for episode in episodes],
        quotes=quotes,
        words=_spellings(episodes, shared or group.terms),
        pasted=group.pasted,
        argument=kinds[0] if kinds[1] >= len(said) / 2 else "",
        actions=actions,
        stops_before=_stops_before(episodes) if actions else "",
        rules=_instructions(episodes) if group.retyped else [],
        specificity=_specificity(group, actions),
    )


def _spellings(episodes: list[Episode], terms: list[str]) -> list[str]:
    spelt = (Counter(episode.words[term].lower() for episode in episodes if term in episode.words) for term in terms)
    return [counts.most_common(1)[0][0] for counts in spelt if counts][:8]


def _actions(corpus: Corpus, group: Group) -> list[Action]:
    sessions, turns = count_units(group.episodes), len(group.episodes)
    counts = Counter(feature for episode in group.episodes for feature in episode.features)
    usual, optional = [], []
    for name, count in support(group.episodes).most_common():
        stands_out = _stands_out(corpus, name, counts[name], turns)
        if name == "git status" or not (step_specificity(name) or (stands_out and role_of(name).slug)):
            continue
        if count >= sessions / 2 and counts[name] >= 0.4 * turns:
            usual.append(name)
        elif count >= max(2, 0.3 * sessions) and stands_out and step_specificity(name):
            optional.append(name)
    if TEST_EDIT in usual + optional and TEST_EDIT not in group.telling:
        usual, optional = ([name for name in names if name != TEST_EDIT] for names in (usual, optional))
    usual = usual[:_MOST_ACTIONS]
    return actions_of(group.episodes, usual, optional[: min(3, _MOST_ACTIONS - len(usual))])


def _stops_before(episodes: list[Episode]) -> str:
    for name, exceptions in (("edit", 0.2), ("git commit", 0.1), ("git push", 0.1)):
        seen = sum(name in episode.features for episode in episodes)
        if seen <= exceptions * len(episodes):
            later = any(step in episode.features for episode in episodes for step in ("git commit", "git push"))
            if name == "edit" and later:
                continue
            return name if len(episodes) >= 4 else ""
    return ""


def _instructions(episodes: list[Episode]) -> list[Rule]:
    """The sentences of a retyped text that are in most copies, as last typed."""
    units: dict[frozenset[str], set[str]] = {}
    latest: dict[frozenset[str], tuple[int, str]] = {}
    for episode in episodes:
        for position, sentence in enumerate(sentences(episode.message.ask)):
            terms = frozenset(words_of(sentence))
            units.setdefault(terms, set()).add(episode.unit)
            latest[terms] = (position, without_details(sentence))
    usual = [terms for terms in units if terms and len(units[terms]) >= count_units(episodes) / 2]
    return [Rule(latest[terms][1], len(units[terms])) for terms in sorted(usual, key=latest.__getitem__)][:12]


def _specificity(group: Group, actions: list[Action]) -> float:
    """A request is worth a skill for the text that it saves typing, or for the steps that only it leads to."""
    if group.retyped:
        return 1
    telling = [action for action in actions if action.name in group.telling]
    known = sum(max(action_specificity(action), 0.15) for action in telling)
    if not telling:
        return 0.5 if group.pasted and actions else 0.1
    return min(1, 0.35 + 0.25 * log(1 + 4 * known))


def request_of_turn(episode: Episode) -> Pattern:
    steps = [name for name in episode.features if name == "edit" or step_specificity(name)][:_MOST_ACTIONS]
    parts = sentences(episode.message.ask)
    return Pattern(
        Kind.REQUEST,
        f"turn {episode.turn.uuid}",
        [episode.occurrence()],
        quotes=typical_quotes([(episode, part) for part in parts[:1]]),
        words=[word.lower() for word in episode.words.values()][:4],
        pasted=episode.message.pasted,
        argument=argument_kind(episode.message.ask),
        actions=actions_of([episode], steps),
        rules=_instructions([episode]) if len(parts) > 1 else [],
        specificity=1,
    )
