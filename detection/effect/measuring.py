"""One accepted proposal against a history."""

from collections.abc import Iterable, Sequence

from detection.effect.aims import Aim
from detection.effect.comparing import Opportunity, Period, Question, compare
from detection.effect.matching import Matcher, Turns, learn_matcher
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
    """The rest of a session that was open at the time is left out: it may or may not have read the new file."""
    ordered = sorted(sessions, key=lambda turns: turns[0].turn.at)
    before = [[episode for episode in turns if episode.turn.at < accepted_at] for turns in ordered]
    after = [turns for turns in ordered if turns[0].turn.at >= accepted_at]
    matcher = learn_matcher(aim, [episode.words for turns in before for episode in turns])
    return _opportunities(matcher, before), _opportunities(matcher, after), matcher.question


def _opportunities(matcher: Matcher, sessions: Sequence[Turns]) -> list[Opportunity]:
    return [opportunity for turns in sessions for opportunity in matcher.opportunities(turns)]
