"""One repository's sessions, prepared once for all the miners."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from detection.evidence import paths
from detection.evidence.messages import Message, is_prose, own_lines, read_message
from detection.evidence.pastes import with_whole_pastes
from detection.evidence.roles import REMOTE, step_specificity
from detection.evidence.runs import Run, RunReader, without_script_arguments
from detection.patterns import Occurrence
from ingest.analysis.checks import is_test_file
from ingest.clock import DAY
from ingest.pasting import typed_text
from ingest.text.sentences import sentences
from ingest.text.terms import BY_PRODUCT_TERMS, VERB_TERMS, Words, slips, term_of, words_of
from ingest.timeline import CallData, SessionData, TurnData
from ingest.vocabulary import MessageKind, Tool

_SKILL_FILE = re.compile(r"\.(?:claude|agents|github)[/\\]skills[/\\]([\w.-]+)[/\\]SKILL\.md")
_PASTED = 40  # Characters. Fewer are a line that was misread.
TEST_EDIT = "edit a test"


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
    reader: RunReader
    oddities: frozenset[str] = frozenset()  # Terms that the user typed nowhere else: slips, or one task's details.
    corrected: bool = False  # The next message was a correction.
    features: dict[str, int] = field(default_factory=dict)  # What set the turn apart, and where it first did.
    following: "Episode | None" = None

    @property
    def edits(self) -> list[CallData]:
        return [run.call for run in self.runs if run.call.writes]

    @property
    def skill(self) -> str:
        """The one under which the turn's work began."""
        working = (run for run in self.runs if run.name in self.features)
        return next((run.skill for run in working), "".join(self.turn.skills[:1]) or _opening_skill(self.turn))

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
    def by_turn(self) -> dict[tuple[str, str], Episode]:
        return {(episode.session.id, episode.turn.uuid): episode for episode in self.episodes}

    def episodes_at(self, occurrences: Iterable[Occurrence]) -> list[Episode]:
        return [found for each in occurrences if (found := self.by_turn.get((each.session_id, each.turn_uuid)))]

    @cached_property
    def with_feature(self) -> dict[str, list[Episode]]:
        index = defaultdict(list)
        for episode in self.episodes:
            for feature in episode.features:
                index[feature].append(episode)
        return dict(index)

    @cached_property
    def with_skill(self) -> dict[str, list[Episode]]:
        index = defaultdict(list)
        for episode in self.episodes:
            for skill in {run.skill for run in episode.runs} - {""}:
                index[skill].append(episode)
        return dict(index)

    @cached_property
    def prescribed(self) -> set[str]:
        """The steps that are hardly ever taken without a skill."""
        return {
            name
            for name, episodes in self.with_feature.items()
            if sum(bool(each.runs[each.features[name]].skill) for each in episodes) >= 0.95 * len(episodes)
        }

    @cached_property
    def remedies(self) -> set[str]:
        """The steps that are mostly taken between a failure and its retry."""
        return {
            name
            for name, episodes in self.with_feature.items()
            if sum(_mends(each.runs, each.features[name]) for each in episodes[-30:]) >= 0.7 * len(episodes[-30:])
        }

    @cached_property
    def topics(self) -> set[str]:
        """The terms that the project's source files are named with. They say what a turn is about, not its job."""
        names = " ".join(
            path.rpartition(".")[0] for path in self.editors if paths.is_code(path) and not is_test_file(path)
        )
        terms = set(map(term_of, set(re.findall(r"[A-Z]?[a-z]+", names))))
        return terms - BY_PRODUCT_TERMS - VERB_TERMS - {""}

    @cached_property
    def agents_words(self) -> list[set[str]]:
        """The terms with which the agent ended each turn."""
        return [set(words_of(episode.turn.reply)) for episode in self.episodes if episode.turn.reply]

    @cached_property
    def editors(self) -> dict[str, set[str]]:
        """The units that changed each file."""
        index = defaultdict(set)
        for episode in self.episodes:
            for call in episode.edits:
                for path in call.files:
                    index[path].add(episode.unit)
        return dict(index)


def _mends(runs: list[Run], position: int) -> bool:
    before = next((run for run in reversed(runs[:position]) if step_specificity(run.name)), None)
    if before is None or not before.call.failed or before.call is runs[position].call:
        return False
    return any(run.name == before.name for run in runs[position:])


def count_units(episodes: Iterable[Episode]) -> int:
    return len({episode.unit for episode in episodes})


def why_one_occasion(episodes: list[Episode]) -> str:
    """Empty unless the turns are one long message, sent again to sessions that were restarted."""
    times = [episode.turn.at for episode in episodes]
    resent = len({episode.turn.text for episode in episodes}) <= len(episodes) / 2 and len(episodes[0].words) > 4
    return "It is one message, sent again within a few hours." if resent and max(times) - min(times) < DAY / 4 else ""


def build_corpus(sessions: list[SessionData], units: dict[str, str], floor: int) -> Corpus:
    sessions = sorted((each for each in sessions if each.id in units), key=lambda each: (each.started_at, each.id))
    sessions = with_whole_pastes(sessions)
    episodes = [episode for session in sessions for episode in episodes_of(session, units[session.id])]
    episodes.sort(key=lambda episode: episode.turn.at)
    _restore_retyped(episodes)
    without_script_arguments([(episode.unit, run) for episode in episodes for run in episode.runs])
    counts = Counter(term for episode in episodes for term in episode.words)
    mended, failing = slips(counts), _usually_failing(episodes)
    for episode in episodes:
        episode.oddities = frozenset(term for term in episode.words if counts[term] == 1)
        episode.words = {mended.get(term, term): word for term, word in episode.words.items()}
        episode.features = features_of(episode, failing)
    return Corpus(sessions, units, episodes, floor)


def episodes_of(session: SessionData, unit: str) -> list[Episode]:
    reader = RunReader(session)
    episodes: list[Episode] = []
    for turn in session.turns:
        if turn.automated or not (turn.calls or turn.text or turn.skills):
            continue
        previous = episodes[-1] if episodes else None
        if previous and turn.text and turn.text == previous.turn.text and not previous.turn.calls:
            previous = episodes.pop().previous  # Sent again after an interruption.
        if previous and turn.kind == MessageKind.CORRECTION:
            previous.corrected = True
        message = _message_of(turn)
        runs = reader.runs(turn, _opening_skill(turn))
        episodes.append(Episode(session, turn, unit, previous, message, words_of(message.ask), runs, reader))
        if previous:
            previous.following = episodes[-1]
    return episodes


def _message_of(turn: TurnData) -> Message:
    typed = turn.own_words
    message = read_message(typed)
    return message._replace(pasted=message.pasted or (turn.typed and len(turn.text) - len(typed) > _PASTED))


def _restore_retyped(episodes: list[Episode]) -> None:
    """Text that is pasted, or follows a colon, is the request itself if it is prose and the same every time."""
    parts = {each: sentences(typed_text(each.turn.text)) for each in episodes if each.message.pasted}
    seen = Counter(part for _, part in {(each.unit, part) for each in parts for part in parts[each]})
    for episode, own in parts.items():
        if sum(seen[part] >= 3 for part in own) >= max(3, len(own) / 2) and is_prose(episode.turn.text):
            episode.message = Message(own_lines(typed_text(episode.turn.text)))
            episode.words = words_of(episode.message.ask)


def _opening_skill(turn: TurnData) -> str:
    """One that was typed. A message that points at a skill's file uses it as surely as one that loads it."""
    called = {call.target for call in turn.calls if call.tool == Tool.SKILL}
    typed = [skill for skill in turn.skills if skill not in called or skill == turn.command]
    return next(iter(typed + _SKILL_FILE.findall(turn.text)), "")


def _usually_failing(episodes: list[Episode]) -> set[str]:
    """Commands that are mistakes, and no part of any job. Behind a pipe they exit well, but still print the error."""
    runs = [run for episode in episodes for run in episode.runs if len(run.call.steps) == 1]
    total = Counter(run.name for run in runs)
    failed = Counter(run.name for run in runs if run.call.failed)
    clean = Counter(run.name for run in runs if run.clean)
    return {
        name for name, count in failed.items() if count >= max(3, total[name] / 2) and clean[name] <= total[name] / 5
    }


def features_of(episode: Episode, failing: set[str]) -> dict[str, int]:
    features: dict[str, int] = {}
    for position, run in enumerate(episode.runs):
        if run.call.writes:
            for feature in _edit_features(run.call):
                features.setdefault(feature, position)
        elif run.name not in failing and (
            step_specificity(run.name) or run.name.startswith("git ") or run.name in (*REMOTE, "rm")
        ):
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
