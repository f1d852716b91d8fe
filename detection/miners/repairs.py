"""Repairs: the user says that a check fails, or asks for it to be fixed."""

from collections import defaultdict
from collections.abc import Iterator

from detection.evidence.actions import action_of, usual_checks
from detection.evidence.corpus import Corpus, Episode, count_units
from detection.evidence.quotes import telling_sentence, typical_quotes
from detection.evidence.roles import role_of
from detection.patterns import Action, Kind, Pattern, Rule
from ingest.text.lexicon import FAILURE
from ingest.text.terms import term_of, words_of

_SHORT = 8  # Terms. A longer message is about something else.
_HABITUAL = 0.4  # The share of changes after which the agent runs a check that it needs no reminder of.


def mine(corpus: Corpus) -> Iterator[Pattern]:
    """A check that the agent tends to skip makes a rule. The others make one request."""
    by_check = defaultdict(list)
    for ask in corpus.asks:
        if check := _failing_check(ask):
            by_check[check].append(ask)
    changes = corpus.with_feature.get("edit", [])
    rest = []
    for check, episodes in by_check.items():
        habitual = sum(check in change.features for change in changes) >= _HABITUAL * len(changes)
        missed = [each for each in episodes if _was_missed(check, each)]
        if not habitual and count_units(missed) >= max(corpus.floor, 3):
            yield _reminder(check, missed)
        else:
            rest += episodes
    if count_units(rest) >= corpus.floor:
        yield _request(sorted(rest, key=lambda episode: episode.turn.at))


def _failing_check(ask: Episode) -> str:
    """The first check of the turn that the message names."""
    if len(ask.words) > _SHORT:
        return ""
    for run in ask.runs:
        role = role_of(run.name)
        if (
            role.check
            and run.name in ask.features
            and not ask.words.keys().isdisjoint((_task(run.name), term_of(role.slug)))
        ):
            complains = "fix" in ask.words or FAILURE.search(ask.message.ask)
            return run.name if complains or (run is ask.runs[0] and not run.clean) else ""
    return ""


def _task(check: str) -> str:
    return term_of(check.rpartition(" ")[2])


def _was_missed(check: str, episode: Episode) -> bool:
    return _task(check) in episode.words and not (episode.previous and check in episode.previous.features)


def _reminder(check: str, episodes: list[Episode]) -> Pattern:
    action = action_of(episodes, check)
    quotes = typical_quotes([(each, telling_sentence(each, words_of(check))) for each in episodes])
    rule = Rule("", action.sessions, follow_up=True, variants=[quote.text for quote in quotes], command=action.command)
    occurrences = [episode.occurrence(succeeded=True, failed_calls=1) for episode in episodes]
    return Pattern(
        Kind.RULE, f"missed {check}", occurrences, quotes=quotes, actions=[action], rules=[rule], specificity=0.9
    )


def _request(episodes: list[Episode]) -> Pattern:
    checks = usual_checks(episodes, 0.25)
    checks = [check for check in checks if role_of(check.name).slug != "format"] or checks
    mended = count_units(episode for episode in episodes if "edit" in episode.features)
    return Pattern(
        Kind.REQUEST,
        "fix a failing check",
        [episode.occurrence(corrections=episode.corrected) for episode in episodes],
        name="fix-failing-checks",
        purpose="reproduce a failing check, fix the cause and run it again until it passes",
        quotes=typical_quotes([(each, telling_sentence(each, ("fix", "fail"))) for each in episodes]),
        words=["fix", *dict.fromkeys(role_of(check.name).slug for check in checks)],
        actions=[*checks, Action("repair", mended)] if mended else checks,
        specificity=0.5 if checks and mended else 0.1,
    )
