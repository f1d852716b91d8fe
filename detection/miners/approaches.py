"""Problem-solving patterns: how each workflow type has fared."""

from collections import defaultdict
from collections.abc import Iterator

from detection.evidence.actions import action_of, support
from detection.evidence.corpus import Corpus, Episode, count_units
from detection.evidence.quotes import typical_quotes
from detection.evidence.roles import role_of
from detection.patterns import Action, Kind, Pattern
from ingest.timeline import SessionData
from ingest.vocabulary import ENDED

_SUCCESSFUL = 0.8
_CHECK = "check"
_STEPS = {
    "TDD": ("write a test", _CHECK, "edit", _CHECK),
    "Debug-Systematic": ("read", "search", _CHECK, "edit"),
    "Refactor-Safe": ("read", "edit", _CHECK),
    "Explore-Then-Implement": ("search", "read", "write"),
}


def mine(corpus: Corpus) -> Iterator[Pattern]:
    by_workflow = defaultdict(list)
    for episode in corpus.episodes:
        if episode.turn.workflow in _STEPS:
            by_workflow[episode.turn.workflow].append(episode)
    patterns = [
        _pattern(workflow, episodes) for workflow, episodes in by_workflow.items() if count_units(episodes) >= 2
    ]
    yield from sorted(patterns, key=lambda each: (-each.specificity, each.key))


def _pattern(workflow: str, episodes: list[Episode]) -> Pattern:
    firsts = list({episode.session.id: episode for episode in reversed(episodes)}.values())[::-1]
    occurrences = [episode.occurrence(succeeded=_went_well(episode.session)) for episode in firsts]
    occurrences.sort(key=lambda each: each.at)
    sessions = count_units(episodes)
    examples = [episode for episode in firsts if len(episode.words) >= 3][-3:]
    check = next((name for name, _ in support(episodes).most_common() if role_of(name).check), "")
    checking = action_of(episodes, check) if check else Action("run", sessions)
    return Pattern(
        Kind.APPROACH,
        workflow,
        occurrences,
        quotes=[quote for each in examples for quote in typical_quotes([(each, each.message.ask)])],
        actions=[checking if name == _CHECK else Action(name, sessions) for name in _STEPS[workflow]],
        specificity=0.1 * sum(each.succeeded for each in occurrences) / len(occurrences),
    )


def _went_well(session: SessionData) -> bool:
    judged = [call for call in session.calls if call.outcome in ENDED]
    return sum(not call.failed for call in judged) > _SUCCESSFUL * len(judged)
