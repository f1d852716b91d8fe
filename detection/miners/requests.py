"""Requests: what the user keeps asking for in different words, and the steps that then follow."""

from collections import Counter
from collections.abc import Iterator
from math import log
from statistics import fmean

from detection.evidence.actions import action_specificity, actions_of, support
from detection.evidence.corpus import TEST_EDIT, Corpus, Episode, count_units, why_one_occasion
from detection.evidence.grouping import Group, find_groups, stands_out
from detection.evidence.messages import argument_kind, without_details
from detection.evidence.quotes import telling_sentence, term_shares, typical_quotes
from detection.evidence.roles import is_command, role_of, step_specificity
from detection.patterns import Action, Kind, Pattern, Quote, Rule
from ingest.text.sentences import sentences
from ingest.text.terms import VERB_TERMS, words_of
from ingest.vocabulary import MessageKind, Tool

_MOST_ACTIONS = 12
_LOOKS = ("git diff", "git log")  # Worth a step only where the request is what prompts them.


def mine(corpus: Corpus) -> Iterator[Pattern]:
    return (_request(corpus, group) for group in find_groups(corpus) if not _is_correction(group))


def _is_correction(group: Group) -> bool:
    """What the user has to put right again and again is a rule, whatever steps follow."""
    return fmean(episode.turn.kind == MessageKind.CORRECTION for episode in group.episodes) >= 0.8 and not group.retyped


def _request(corpus: Corpus, group: Group) -> Pattern:
    episodes = group.episodes
    said = [(episode, telling_sentence(episode, group.terms)) for episode in episodes]
    if group.retyped:
        said = [(episode, (sentences(episode.message.ask) or [episode.message.ask])[0]) for episode in episodes]
    shared = [term for term, share in term_shares(said).items() if share >= 0.4]
    quotes, actions = typical_quotes(said), _actions(corpus, group)
    kinds = Counter(argument_kind(text) for _, text in said).most_common(1)[0]
    wanted = Counter(name for episode in episodes for name in _missing_skills(episode)).most_common(1)
    return Pattern(
        Kind.REQUEST,
        " ".join(sorted(group.terms[:6])),
        [each.occurrence(failed_calls=len(_missing_skills(each)), corrections=each.corrected) for each in episodes],
        name=wanted[0][0] if wanted and wanted[0][1] >= 2 else "",
        quotes=quotes,
        words=_spellings(episodes, shared or group.terms),
        pasted=group.pasted,
        argument=kinds[0] if kinds[1] >= len(said) / 2 else "",
        actions=actions,
        left_out=why_one_occasion(episodes),
        stops_before=_stops_before(episodes) if _concerns_the_code(actions) else "",
        rules=_instructions(episodes, quotes) if group.retyped else [],
        specificity=_specificity(corpus, group, actions),
    )


def _missing_skills(episode: Episode) -> list[str]:
    """The agent reached for a skill that is not there: a sign that it is wanted."""
    return [call.target for call in episode.turn.calls if call.tool == Tool.SKILL and call.output.startswith("Unknown")]


def _spellings(episodes: list[Episode], terms: list[str]) -> list[str]:
    spelt = (Counter(episode.words[term].lower() for episode in episodes if term in episode.words) for term in terms)
    return [counts.most_common(1)[0][0] for counts in spelt if counts][:8]


def _actions(corpus: Corpus, group: Group) -> list[Action]:
    sessions, turns = count_units(group.episodes), len(group.episodes)
    counts = Counter(feature for episode in group.episodes for feature in episode.features)
    usual, optional = [], []
    for name, count in support(group.episodes).most_common():
        apart = stands_out(corpus, name, counts[name], turns)
        if not (step_specificity(name) or (apart and not group.retyped and name in _LOOKS)) or name == TEST_EDIT:
            continue
        # Two sessions can agree by chance, unless the step is one that few others take.
        rare = apart and step_specificity(name) > 0.3 and not role_of(name).check
        enough = min(sessions, 2 if is_command(name) and (rare or sessions == 3) else 3)
        if count >= max(sessions / 2, enough) and counts[name] >= turns / (4 if apart else 2.5):
            usual.append(name)
        elif count >= max(3, 0.3 * sessions) and apart and step_specificity(name):
            optional.append(name)
    usual = usual[:_MOST_ACTIONS]
    actions = actions_of(group.episodes, usual, optional[: min(3, _MOST_ACTIONS - len(usual))])
    return actions if group.retyped else _without_next_job(actions)


def _without_next_job(actions: list[Action]) -> list[Action]:
    """A new branch after the old one has been wound up starts the next job."""
    slugs = [role_of(action.name).slug for action in actions]
    if "branch" in slugs and "delete-branch" in slugs[: slugs.index("branch")]:
        return actions[: slugs.index("branch")]
    return actions


def _concerns_the_code(actions: list[Action]) -> bool:
    """Nobody expects a commit after a deployment or a pull."""
    return any(action.name.startswith(("edit", "write ", "git diff", "git commit", "gh pr diff")) for action in actions)


def _stops_before(episodes: list[Episode]) -> str:
    """The first of editing, committing and pushing from which on the agent hardly ever went."""
    stop = ""
    for step, exceptions in (("git push", 0.1), ("git commit", 0.1), ("edit", 0.2)):
        taken = sum(any(name.startswith(step) for name in episode.features) for episode in episodes)
        if taken > exceptions * len(episodes) or len(episodes) < 4:
            break
        stop = step
    return stop


def _instructions(episodes: list[Episode], quotes: list[Quote]) -> list[Rule]:
    """The sentences of a retyped text that are in most copies, as last typed, apart from the quoted one."""
    units: dict[frozenset[str], set[str]] = {}
    latest: dict[frozenset[str], tuple[int, str]] = {}
    for episode in episodes:
        for position, sentence in enumerate(sentences(episode.message.ask)):
            terms = frozenset(words_of(sentence))
            units.setdefault(terms, set()).add(episode.unit)
            latest[terms] = (position, without_details(sentence))
    quoted = {frozenset(), *(frozenset(words_of(quote.text)) for quote in quotes)}
    usual = [terms for terms in units if terms not in quoted and len(units[terms]) >= count_units(episodes) / 2]
    return [Rule(latest[terms][1], len(units[terms])) for terms in sorted(usual, key=latest.__getitem__)][:12]


def _specificity(corpus: Corpus, group: Group, actions: list[Action]) -> float:
    """A request is worth a skill for the text that it saves typing, or for the steps that only it leads to."""
    if group.retyped:
        return 1
    telling = [action for action in actions if action.name in group.telling]
    # Any change ends with checks.
    routine = all(role_of(action.name).check for action in telling) and any(each.name == "edit" for each in actions)
    known = sum(max(action_specificity(action), 0.15) for action in telling)
    by_steps = min(1, 0.35 + 0.25 * log(1 + 4 * known)) if telling and not routine else 0
    own = [term for term in group.terms if term not in corpus.topics]
    worded = len(own) >= 3 - group.pasted and not VERB_TERMS.isdisjoint(own)
    by_words = min(0.8, 0.2 + 0.07 * (len(own) + group.pasted)) if worded or len(own) >= 5 else 0
    return max(0.1, by_steps * _cohesion(group), by_words)


def _cohesion(group: Group) -> float:
    """A few long messages can share a word by chance. Short ones, or many, cannot."""
    shared = fmean(sum(term in each.words for term in group.terms) / len(each.words) for each in group.episodes)
    lone_noun = len(group.terms) == 1 and group.terms[0] not in VERB_TERMS
    return min(1, 0.55 + shared + 0.04 * count_units(group.episodes) - 0.1 * lone_noun)


def request_of_turn(episode: Episode) -> Pattern:
    steps = [name for name in episode.features if name == "edit" or step_specificity(name)][:_MOST_ACTIONS]
    quotes = typical_quotes([(episode, part) for part in sentences(episode.message.ask)[:1]])
    return Pattern(
        Kind.REQUEST,
        f"turn {episode.turn.uuid}",
        [episode.occurrence()],
        quotes=quotes,
        words=[word.lower() for word in episode.words.values()][:4],
        pasted=episode.message.pasted,
        argument=argument_kind(episode.message.ask),
        actions=actions_of([episode], steps),
        rules=_instructions([episode], quotes),
        specificity=1,
    )
