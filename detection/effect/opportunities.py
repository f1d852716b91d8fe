"""What is counted, and what is asked of the counts."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from detection.effect.chance import Count
from detection.effect.results import Concern, Trouble


@dataclass(frozen=True, slots=True)
class Opportunity:
    """A turn that matches the pattern, together with the turns that it took to put it right."""

    family: str
    turn_uuid: str
    loaded: bool
    chosen: bool  # It loaded without being typed.
    troubled: bool
    corrected: bool
    calls: int
    judged: bool = True  # False where a failure is looked for and the history does not say how the commands ended.
    on_topic: bool = True  # Its session did the kind of work in which the trouble came up.


@dataclass(frozen=True)
class Question:
    """What is asked of one proposal."""

    troubles: list[Trouble]
    can_miss: bool = False  # It is a skill, and an opportunity can pass without it.
    about_loading: bool = False  # It is meant to make the model choose the skill.
    same_job: bool = False  # The opportunities ask for the same thing, so their calls and corrections compare.
    concerns: list[Concern] = field(default_factory=list)
    topic: list[str] = field(default_factory=list)
    recall: float = 1  # The share of its own examples that the test for the trouble would have known unseen.


Period = Sequence[Opportunity]  # Oldest first.


def by_session(period: Period, value: Callable[[Opportunity], int]) -> list[list[int]]:
    sessions = defaultdict(list)
    for each in period:
        sessions[each.family].append(int(value(each)))
    return list(sessions.values())


def count_of(sessions: Sequence[Sequence[int]]) -> Count:
    return Count(sum(map(any, sessions)), len(sessions))
