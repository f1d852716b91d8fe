"""The kind of work in which a trouble came up. When that work stops, so does the trouble, and no rule has helped."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from pathlib import PurePosixPath

from detection.evidence.roles import role_of
from detection.evidence.runs import Run
from ingest.steps.programs import is_look
from ingest.text.terms import words_of

_SHARED = 0.8  # Of the sessions in which it struck.


def subjects_of(runs: Iterable[Run]) -> set[str]:
    """The folders and kinds of file that were edited, and what commands were for: `web/`, `*.css`, `deploy`."""
    found: set[str] = set()
    for run in runs:
        if run.call.writes:
            path = PurePosixPath(run.call.target)
            found.update(f"{folder}/" for folder in path.parents[:-1])
            found.add(path.suffix and f"*{path.suffix}")
        elif not is_look(run.name):
            found.add(role_of(run.name).slug)
    return found - {""}


def learn_topic(struck: Sequence[set[str]], sessions: Sequence[set[str]], avoided: Collection[str]) -> list[str]:
    """The rarest of the subjects that led up to the trouble. Those that the user forbade are meant to stop."""
    shared = Counter(subject for subjects in struck for subject in subjects)
    spread = {
        subject: sum(subject in each for each in sessions)
        for subject, count in shared.items()
        if count >= max(2, _SHARED * len(struck)) and words_of(subject.replace("/", " ")).keys().isdisjoint(avoided)
    }
    rarest = [subject for subject, count in spread.items() if count == min(spread.values())]
    return sorted(
        each for each in rarest if not any(other.startswith(each) for other in rarest if "/" in each and other != each)
    )
