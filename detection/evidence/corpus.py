"""One repository's sessions, prepared once for all the miners."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from detection.evidence import paths
from detection.evidence.messages import Message, read_message
from detection.evidence.roles import job_name, step_specificity
from detection.evidence.words import Words, slips, words_of
from detection.patterns import Occurrence
from ingest.analysis.checks import is_test_file
from ingest.repositories import checkout_root, slashed
from ingest.timeline import CallData, SessionData, TurnData
from ingest.vocabulary import MessageKind, Outcome, Tool

_SKILL_FILE = re.compile(r"\.(?:claude|agents|github)[/\\]skills[/\\]([\w.-]+)[/\\]SKILL\.md")
_USUALLY = 0.75
TEST_EDIT = "edit a test"


@dataclass(slots=True, eq=False)
class Run:
    """One step as it was run."""

    name: str
    call: CallData
    text: str = ""  # A shell command, with paths relative to the project.
    folder: str = ""

    @property
    def clean(self) -> bool:
        """It succeeded, and printed nothing that looks like a failure."""
        return self.call.outcome == Outcome.OK and not self.call.output


@dataclass(slots=True, eq=False)
class Episode:
    """A turn, with what mining needs to know about it."""

    session: SessionData
    turn: TurnData
    unit: str  # What counts as one session towards a threshold.
    previous: "Episode | None"
    message: Message
    words: Words
    runs: list[Run]  # Commands, MCP calls, delegations and edits.
    skills: list[str]  # Those that direct this turn.
    corrected: bool = False  # The next message was a correction.
    features: dict[str, int] = field(default_factory=dict)  # What set the turn apart, and where it first did.

    @property
    def edits(self) -> list[CallData]:
        return [run.call for run in self.runs if run.call.writes]

    @property
    def points_at_skill(self) -> bool:
        return bool(_SKILL_FILE.search(self.turn.text))

    def occurrence(self, *, succeeded: bool | None = None, failed_calls: int = 0, corrections: int = 0) -> Occurrence:
        if succeeded is None:
            succeeded = self.turn.outcome != "failure"
        session, turn = self.session, self.turn
        return Occurrence(
            session.id, self.unit, session.project_id, turn.uuid, turn.at, succeeded, failed_calls, int(corrections)
        )


@dataclass
class Corpus:
    sessions: list[SessionData]
    units: dict[str, str]  # By session id.
    episodes: list[Episode]  # Oldest first.
    floor: int  # The sessions from which a pattern is worth recording.

    @cached_property
    def size(self) -> int:
        return len(set(self.units.values()))

    @cached_property
    def asks(self) -> list[Episode]:
        return [episode for episode in self.episodes if episode.words]

    @cached_property
    def with_feature(self) -> dict[str, list[Episode]]:
        index = defaultdict(list)
        for episode in self.episodes:
            for feature in episode.features:
                index[feature].append(episode)
        return dict(index)

    @cached_property
    def editors(self) -> dict[str, set[str]]:
        """The units that changed each file."""
        index = defaultdict(set)
        for episode in self.episodes:
            for call in episode.edits:
                index[call.target].add(episode.unit)
        return dict(index)


def count_units(episodes: Iterable[Episode]) -> int:
    return len({episode.unit for episode in episodes})


def build_corpus(sessions: list[SessionData], units: dict[str, str], floor: int) -> Corpus:
    sessions = sorted((each for each in sessions if each.id in units), key=lambda each: (each.started_at, each.id))
    episodes = [episode for session in sessions for episode in episodes_of(session, units[session.id])]
    episodes.sort(key=lambda episode: episode.turn.at)
    mended, failing = slips(episode.words for episode in episodes), _usually_failing(episodes)
    for episode in episodes:
        episode.words = {mended.get(term, term): word for term, word in episode.words.items()}
        episode.features = features_of(episode, failing)
    return Corpus(sessions, units, episodes, floor)


def episodes_of(session: SessionData, unit: str) -> list[Episode]:
    roots = {checkout_root(session.cwd or session.project_path, session.project_path), slashed(session.project_path)}
    spellings = (re.escape(root).replace("/", r"[/\\]") for root in sorted(roots, key=len, reverse=True))
    root = re.compile(rf"(?:{'|'.join(spellings)})(?:([/\\])(?=[\w.*])|[/\\]?(?![\w.-]))", re.IGNORECASE)
    episodes: list[Episode] = []
    for turn in session.turns:
        if turn.automated or not (turn.calls or turn.text):
            continue
        previous = episodes[-1] if episodes else None
        if previous and turn.text and turn.text == previous.turn.text and not previous.turn.calls:
            previous = episodes.pop().previous  # Sent again after an interruption.
        if previous and turn.kind == MessageKind.CORRECTION:
            previous.corrected = True
        message = read_message(turn.text) if turn.typed else Message("")
        runs = [run for call in turn.calls for run in _runs(call, root)]
        episodes.append(Episode(session, turn, unit, previous, message, words_of(message.ask), runs, _skills(turn)))
    return episodes


def _runs(call: CallData, root: re.Pattern[str]) -> list[Run]:
    def relative(text: str) -> str:
        return root.sub(lambda found: "" if found[1] else ".", text)

    if call.outcome in (Outcome.REFUSED, Outcome.INTERRUPTED):
        return []
    if call.tool == Tool.SHELL:
        return [
            Run(job_name(step), call, relative(step.text), slashed(relative(step.folder)).removeprefix("./"))
            for step in call.steps
        ]
    if call.writes:
        return [Run("edit", call)] if call.outcome == Outcome.OK and paths.in_project(call.target) else []
    return [Run(step.name, call) for step in call.steps] if call.tool in (Tool.MCP, Tool.DELEGATE) else []


def _skills(turn: TurnData) -> list[str]:
    """A message that points at a skill's file uses it as surely as one that loads it."""
    return list(dict.fromkeys([*turn.skills, *_SKILL_FILE.findall(turn.text)]))


def _usually_failing(episodes: list[Episode]) -> set[str]:
    """Commands, by their name as run, that are mistakes and no part of any job."""
    calls = (call for episode in episodes for call in episode.turn.calls if call.tool == Tool.SHELL)
    outcomes = Counter((call.steps[0].name, call.failed) for call in calls if call.steps)
    return {
        name
        for (name, failed), count in outcomes.items()
        if failed and count >= 3 and count > _USUALLY * (count + outcomes[name, False])
    }


def features_of(episode: Episode, failing: set[str]) -> dict[str, int]:
    features: dict[str, int] = {}
    for position, run in enumerate(episode.runs):
        if run.call.writes:
            for feature in _edit_features(run.call):
                features.setdefault(feature, position)
        elif run.call.steps[0].name not in failing and (step_specificity(run.name) or run.name.startswith("git ")):
            features.setdefault(run.name, position)
    return features


def _edit_features(call: CallData) -> list[str]:
    """Which source file was edited gives a turn's topic and not its job, so that is left out."""
    features = ["edit"]
    if is_test_file(call.target):
        features.append(TEST_EDIT)
    elif call.tool == Tool.WRITE and paths.folder_of(call.target):
        features.append(f"write {paths.glob_of(call.target)}")
    elif not paths.is_code(call.target):
        features.append(f"edit {call.target}")
    return features
