"""One accepted proposal against a history."""

from collections.abc import Iterable, Sequence

from detection.effect.aims import Aim
from detection.effect.comparing import compare
from detection.effect.matching import Matcher, Turns, learn_matcher
from detection.effect.opportunities import Opportunity, Period, Question
from detection.effect.results import Comparison
from detection.evidence.corpus import episodes_of
from ingest.timeline import SessionData


def turns_of(sessions: Iterable[SessionData]) -> list[Turns]:
    """One list for each session in which a person took part."""
    found = (episodes_of(session, session.family) for session in sessions if not session.headless)
    return [episodes for episodes in found if episodes]


def measure(aim: Aim, sessions: Sequence[Turns], accepted_at: int) -> Comparison:
    return compare(*before_and_after(aim, sessions, accepted_at))


def before_and_after(aim: Aim, sessions: Sequence[Turns], accepted_at: int) -> tuple[Period, Period, Question]:
    ordered = sorted(sessions, key=lambda turns: turns[0].turn.at)
    matcher = learn(aim, ordered, accepted_at)
    sides = [sides_of(matcher, turns, accepted_at) for turns in ordered]
    before, after = ([each for pair in sides for each in pair[side]] for side in (0, 1))
    return before, after, matcher.question


def learn(aim: Aim, sessions: Sequence[Turns], accepted_at: int) -> Matcher:
    before = [earlier for turns in sessions if (earlier := _until(turns, accepted_at))]
    return learn_matcher(aim, [episode.words for turns in before for episode in turns]).with_topic(before)


def sides_of(matcher: Matcher, session: Turns, accepted_at: int) -> tuple[list[Opportunity], list[Opportunity]]:
    """Before and after. The rest of a session that was open at the time may not have read the new file."""
    if earlier := _until(session, accepted_at):
        return list(matcher.opportunities(earlier)), []
    return [], list(matcher.opportunities(session))


def _until(session: Turns, moment: int) -> Turns:
    return [episode for episode in session if episode.turn.at < moment]
