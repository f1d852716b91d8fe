"""Groups of turns that make the same request.

Three searches propose them. DBSCAN finds turns that are alike as a whole. Cues find loosely worded ones by the word
or two that they share and the rare step that follows, and openings by that step alone.
"""

from collections import Counter
from dataclasses import dataclass
from statistics import fmean

from detection.evidence.clustering import cluster
from detection.evidence.corpus import TEST_EDIT, Corpus, Episode, count_units
from detection.evidence.cues import find_cues, find_openings
from detection.evidence.roles import SPECIFIC, is_command, role_of, step_specificity, step_terms
from ingest.clock import local_time
from ingest.text.terms import VERB_TERMS

_ALIKE = 0.6
_PARAGRAPH = 10  # Shared terms from which a request is a text that the user retypes.
_LIFT = 3  # How much more often than elsewhere a step must follow, to set a request apart.


@dataclass(eq=False)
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


def find_groups(corpus: Corpus) -> list[Group]:
    alike = [_group(corpus, episodes) for episodes in _alike(corpus)]
    retyped = [group for group in alike if group.retyped]
    taken = {episode for group in retyped for episode in group.episodes}
    rest = [ask for ask in corpus.asks if ask not in taken]
    cued = [_group(corpus, episodes) for episodes in find_cues(rest, corpus.topics, corpus.floor)]
    opened = [_group(corpus, episodes) for episodes in find_openings(rest, corpus.floor)]
    opened = [group for group in opened if set(group.terms) - corpus.topics]
    groups = _distinct(corpus, [*retyped, *cued, *opened, *(group for group in alike if not group.retyped)])
    groups = [_without_narrower(corpus, group, groups) for group in groups]
    return [group for group in groups if group.terms and count_units(group.episodes) >= corpus.floor]


def _alike(corpus: Corpus) -> list[list[Episode]]:
    """Similarity is a weighted sum of TF-IDF cosines. The weights are set by judgement, not fitted."""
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
    most = max(len(episodes) / 2, min(3, len(episodes)))
    counts = Counter(term for episode in episodes for term in episode.words)
    terms = [term for term, count in counts.most_common() if count >= most]
    features = Counter(feature for episode in episodes for feature in episode.features)
    usual = ((name, count) for name, count in features.most_common() if count >= most)
    telling = [name for name, count in usual if _sets_apart(corpus, name, count, len(episodes), terms)]
    return Group(episodes, terms, telling)


def _sets_apart(corpus: Corpus, name: str, count: int, among: int, terms: list[str]) -> bool:
    """A step that the words name needs no more than to be likelier here: some agents commit in every other turn."""
    if name == "git diff":
        return not VERB_TERMS.isdisjoint(terms) and stands_out(corpus, name, count, among)
    if name in ("edit", TEST_EDIT) or not step_specificity(name):
        return False
    named = not step_terms(name).isdisjoint(terms)
    return stands_out(corpus, name, count, among, 1.3 if named else _LIFT) and (named or not role_of(name).check)


def stands_out(corpus: Corpus, feature: str, count: int, among: int, lift: float = _LIFT) -> bool:
    elsewhere = (len(corpus.with_feature[feature]) - count) / max(len(corpus.episodes) - among, 1)
    return count / among >= lift * elsewhere


def _distinct(corpus: Corpus, groups: list[Group]) -> list[Group]:
    """A group that shares most of its turns with an earlier one is the same request, unless it adds a step."""
    kept: list[Group] = []
    owners: dict[Episode, int] = {}
    for group in sorted(groups, key=lambda each: count_units(each.episodes) < 3):
        shared = Counter(owners[episode] for episode in group.episodes if episode in owners).most_common()
        overlapping = [
            owner for owner, count in shared if count >= min(len(group.episodes), len(kept[owner].episodes)) / 2
        ]
        same = [owner for owner in overlapping if len(group.episodes) < 3 or not _adds_a_step(group, kept[owner])]
        if same:
            kept[same[0]] = _widened(corpus, kept[same[0]], group)
            owners.update((episode, same[0]) for episode in kept[same[0]].episodes if episode not in owners)
            group = _remainder(corpus, group, owners)
        if group.terms and count_units(group.episodes) >= corpus.floor:
            owners.update((episode, len(kept)) for episode in group.episodes if episode not in owners or overlapping)
            kept.append(group)
    return kept


def _without_narrower(corpus: Corpus, group: Group, groups: list[Group]) -> Group:
    """Looking up a pull request opens several jobs. Each that has commands of its own takes its turns."""
    own = set(group.episodes)
    narrower = [
        other
        for other in groups
        if len(other.episodes) < len(own) and not own.isdisjoint(other.episodes) and count_units(other.episodes) >= 3
        if _adds_a_step(other, group) and any(map(is_command, _further_steps(other, group)))
    ]
    taken = {episode for other in narrower for episode in other.episodes}
    return _group(corpus, [episode for episode in group.episodes if episode not in taken]) if taken else group


def _remainder(corpus: Corpus, group: Group, owners: dict[Episode, int]) -> Group:
    """What is left is a request of its own if it is most of the group and has steps that set it apart."""
    rest = _group(corpus, [episode for episode in group.episodes if episode not in owners])
    return rest if rest.telling and len(rest.episodes) >= len(group.episodes) / 2 else Group([], [], [])


def _adds_a_step(group: Group, wider: Group) -> bool:
    terms = set(group.terms) - set(wider.terms)
    named = any(terms & step_terms(name) for name in _own_steps(group, wider))
    return bool(terms and (named or _further_steps(group, wider))) and not wider.retyped


def _own_steps(group: Group, wider: Group) -> list[str]:
    return [name for name in group.telling if name not in wider.telling and not role_of(name).check]


def _further_steps(group: Group, wider: Group) -> list[str]:
    return [name for name in _own_steps(group, wider) if step_specificity(name) > SPECIFIC]


def _widened(corpus: Corpus, group: Group, other: Group) -> Group:
    """With the other's turns in which the same thing was done."""
    known, needed = set(group.episodes), sorted(group.telling, key=step_specificity)[-1:]
    fitting = [each for each in other.episodes if each not in known and all(name in each.features for name in needed)]
    if not fitting or group.retyped:
        return group
    wider = _group(corpus, sorted([*group.episodes, *fitting], key=lambda episode: episode.turn.at))
    return wider if wider.terms else group
