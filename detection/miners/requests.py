"""Requests: what the user keeps asking for in different words, and the steps that then follow."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean

from detection.evidence.actions import action_specificity, actions_of, support, varying_terms
from detection.evidence.corpus import TEST_EDIT, Corpus, Episode, count_units
from detection.evidence.grouping import Group, find_groups, stands_out
from detection.evidence.instructions import Form, instructions_of
from detection.evidence.messages import argument_kind, with_placeholders
from detection.evidence.quotes import repeated_wordings, telling_sentence, term_shares, typical_quotes
from detection.evidence.roles import REMOTE, SPECIFIC, is_command, is_edit, role_of, step_specificity
from detection.miners.request_features import features_of, is_own
from detection.patterns import Action, Kind, Pattern, Rule
from ingest.steps.programs import is_look
from ingest.text.sentences import as_order, sentences
from ingest.text.terms import words_of
from ingest.vocabulary import MessageKind, Tool

_MOST_ACTIONS = 12
_MOST_OPTIONAL = 3
_KEY_TERMS, _MOST_WORDS = 6, 8
_LESSON_SHARE = 0.8  # Of its turns, from which a group is a rule.
_WORD_SHARE, _VALUE_SHARE = 0.4, 0.9  # Of the messages that have a term. One that varies in commands needs more.
_OPTIONAL_SHARE = 0.3  # Of the sessions.
_TURNS_PER_STEP, _TURNS_PER_TELLING_STEP = 2.5, 4  # A usual step is taken in one of so many turns.
_STOPS = (("git push", 0.1), ("git commit", 0.1), ("edit", 0.2))  # With the share of turns that may go on regardless.
_FEWEST_FOR_STOP = 4  # Turns.
_THEN = re.compile(r",? and then (?:you can )?")
_PROVISO = re.compile(r"(?i)[,;] (?:but )?((?:only (?:if|when|after)|unless|never|don't|do not) [^\n]{3,160})$")
_FILING = ("rm", "cp", "mv", "tar", "zip", "rsync", "scp")
_LOOKS = ("git diff",)  # Worth a step only where the request is what prompts them.


def mine(corpus: Corpus) -> Iterator[Pattern]:
    return (_request(corpus, group) for group in find_groups(corpus) if not _is_a_lesson(group))


def _is_a_lesson(group: Group) -> bool:
    """What the user has to put right or lay down again and again is a rule, whatever steps follow."""
    return not group.retyped and fmean(_teaches(episode) for episode in group.episodes) >= _LESSON_SHARE


def _teaches(episode: Episode) -> bool:
    if episode.turn.kind == MessageKind.CORRECTION:
        return True
    alone = len(sentences(episode.message.ask)) == 1
    return alone and {each.form for each in instructions_of(episode)} in ({Form.LASTING}, {Form.BAN})


def _request(corpus: Corpus, group: Group) -> Pattern:
    episodes = group.episodes
    if group.retyped:
        said = [(episode, (sentences(episode.message.ask) or [episode.message.ask])[0]) for episode in episodes]
    else:
        said = [(episode, _PROVISO.sub("", telling_sentence(episode, group.terms))) for episode in episodes]
    quotes, actions = typical_quotes(said), _actions(corpus, group)
    values = {term for action in actions for term in varying_terms(episodes, action)}
    shared = [
        term for term, share in term_shares(said).items() if share >= (_VALUE_SHARE if term in values else _WORD_SHARE)
    ]
    triggers = repeated_wordings(said, shared or group.terms)
    argument, having = Counter(argument_kind(text) for _, text in said).most_common(1)[0]
    wanted = Counter(name for episode in episodes for name in _missing_skills(episode)).most_common(1)
    return Pattern(
        Kind.REQUEST,
        " ".join(sorted(group.terms[:_KEY_TERMS])),
        [each.occurrence(failed_calls=len(_missing_skills(each)), corrections=each.corrected) for each in episodes],
        name=wanted[0][0] if wanted and wanted[0][1] >= 2 else "",
        quotes=quotes,
        triggers=triggers,
        words=_spellings(episodes, shared or group.terms),
        pasted=group.pasted,
        argument=argument if having >= len(said) / 2 else "",
        actions=actions,
        stops_before=_stops_before(episodes) if _concerns_the_code(actions) else "",
        rules=_instructions(episodes) if group.retyped else _provisos(episodes),
        specificity=max(map(action_specificity, actions), default=0),
        features=features_of(group, actions, said, triggers),
    )


def _missing_skills(episode: Episode) -> list[str]:
    """The agent reached for a skill that is not there: a sign that it is wanted."""
    return [call.target for call in episode.turn.calls if call.tool == Tool.SKILL and call.output.startswith("Unknown")]


def _spellings(episodes: list[Episode], terms: list[str]) -> list[str]:
    spelt = (Counter(episode.words[term].lower() for episode in episodes if term in episode.words) for term in terms)
    return [counts.most_common(1)[0][0] for counts in spelt if counts][:_MOST_WORDS]


def _actions(corpus: Corpus, group: Group) -> list[Action]:
    sessions, turns = count_units(group.episodes), len(group.episodes)
    counts = Counter(feature for episode in group.episodes for feature in episode.features)
    usual, optional = [], []
    for name, count in support(group.episodes).most_common():
        apart = stands_out(corpus, name, counts[name], turns)
        always = count == sessions and (name in REMOTE or (name == "rm" and _clean_up_alike(group.episodes)))
        prompted = apart and not group.retyped and (name in _LOOKS or always)
        if not (step_specificity(name) or prompted) or name == TEST_EDIT:
            continue
        # Two sessions can agree by chance, unless the step is one that few others take.
        rare = apart and step_specificity(name) > SPECIFIC and not role_of(name).check
        enough = min(sessions, 2 if is_command(name) and (rare or sessions == 3) else 3)
        fewest_turns = turns / (_TURNS_PER_TELLING_STEP if apart else _TURNS_PER_STEP)
        if count >= max(sessions / 2, enough) and counts[name] >= fewest_turns:
            usual.append(name)
        elif count >= max(3, _OPTIONAL_SHARE * sessions) and apart and step_specificity(name):
            optional.append(name)
    usual = usual[:_MOST_ACTIONS]
    actions = actions_of(group.episodes, usual, optional[: min(_MOST_OPTIONAL, _MOST_ACTIONS - len(usual))])
    # A retyped text says what to do, and needs only the commands that could not be guessed from it.
    return [each for each in actions if is_own(each)] if group.retyped else _without_next_job(actions)


def _clean_up_alike(episodes: list[Episode]) -> bool:
    """Each ends with the same removal and files nothing else, since the draft would lack a backup made before it."""
    endings = set()
    for episode in episodes:
        runs = [run for run in episode.runs if not is_look(run.name)]
        filing = [run for run in runs if run.name in _FILING]
        endings.add(runs[-1].text if runs and filing == runs[-1:] and runs[-1].name == "rm" else "")
    return len(endings) == 1 and "" not in endings


def _without_next_job(actions: list[Action]) -> list[Action]:
    """A new branch after the old one has been wound up starts the next job."""
    slugs = [role_of(action.name).slug for action in actions]
    if "branch" in slugs and "delete-branch" in slugs[: slugs.index("branch")]:
        return actions[: slugs.index("branch")]
    return actions


def _concerns_the_code(actions: list[Action]) -> bool:
    """Nobody expects a commit after a deployment or a pull."""
    return any(is_edit(each.name) or each.name.startswith(("git diff", "git commit", "gh pr diff")) for each in actions)


def _stops_before(episodes: list[Episode]) -> str:
    """The first of editing, committing and pushing from which on the agent hardly ever went.

    That a commit or a push is left to the user shows only if they then asked for one.
    """
    stop = ""
    for step, exceptions in _STOPS:
        taken = sum(_takes(episode, step) for episode in episodes)
        if taken > exceptions * len(episodes) or len(episodes) < _FEWEST_FOR_STOP:
            break
        stop = step
    asked = sum(bool(each.following and _takes(each.following, stop)) for each in episodes)
    return stop if stop == "edit" or asked >= max(2, len(episodes) / 3) else ""


def _takes(episode: Episode, step: str) -> bool:
    return any(f"{name} ".startswith(f"{step} ") for name in episode.features)


def _instructions(episodes: list[Episode]) -> list[Rule]:
    """The sentences of a retyped text that are in most copies, as last typed, with a placeholder for what differs."""
    copies: dict[frozenset[str], dict[str, str]] = defaultdict(dict)
    places: dict[frozenset[str], int] = {}
    for episode in episodes:
        for position, sentence in enumerate(sentences(episode.message.ask)):
            if terms := frozenset(words_of(sentence)):
                copies[terms][episode.unit], places[terms] = sentence, position
    usual = sorted(
        (terms for terms in copies if len(copies[terms]) >= count_units(episodes) / 2), key=places.__getitem__
    )
    said = ((with_placeholders(list(copies[terms].values())), len(copies[terms])) for terms in usual)
    return [Rule(step, sessions) for text, sessions in said for step in _THEN.split(text)][:_MOST_ACTIONS]


def _provisos(episodes: list[Episode]) -> list[Rule]:
    """What most of the messages add to the request after "but", "only if" or "never"."""
    said = {(each.unit, found[1].rstrip(".!")) for each in episodes if (found := _PROVISO.search(each.message.ask))}
    counts = Counter(text for _, text in sorted(said))
    return [Rule(text, count) for text, count in counts.most_common(1) if count > max(1, count_units(episodes) / 2)]


def request_of_turn(episode: Episode) -> Pattern:
    steps = [name for name in episode.features if name == "edit" or step_specificity(name)][:_MOST_ACTIONS]
    quotes = typical_quotes([(episode, part) for part in sentences(episode.message.ask)[:1]])
    return Pattern(
        Kind.REQUEST,
        f"turn {episode.turn.uuid}",
        [episode.occurrence()],
        quotes=quotes,
        triggers=[as_order(quote.text) for quote in quotes],
        words=[word.lower() for word in episode.words.values()][:4],
        pasted=episode.message.pasted,
        argument=argument_kind(episode.message.ask),
        actions=actions_of([episode], steps),
        rules=_instructions([episode]),
        specificity=1,
    )
