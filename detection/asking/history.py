"""One project's sessions, as far as a model may be told of them."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from os.path import expanduser
from pathlib import Path

from detection.safety import clean
from detection.safety.randomness import without_random
from ingest.clients import client_name
from ingest.config import Config
from ingest.errors import UserError
from ingest.excerpts import common_length
from ingest.history import load_sessions
from ingest.models import Project, Session, Turn
from ingest.privacy.exclusion import excluded_folders, is_excluded
from ingest.privacy.loss import among
from ingest.repositories import checkout_root, is_home, slashed
from ingest.timeline import CallData, SessionData, TurnData
from ingest.vocabulary import CLAUDE_CODE, MessageKind

CUT = "[…]"
_LATEST = 200  # Sessions. A brief has no room for the messages of more,
_EARLIER = 100  # beside these, in which the user corrected or taught.
_SHORTEST_LABEL = 8
_CITED = 3
_NEEDLESS_CD = re.compile(r"""\bcd (["']?)\.\1 *(?:&&|;|\n)\s*""")


@dataclass
class History:
    project: Project
    sessions: list[SessionData]  # Oldest first.
    unread: int = 0  # Earlier sessions that were not loaded.
    headless: int = 0
    withheld: frozenset[str] = frozenset()  # The turns that reach into an excluded folder.

    @cached_property
    def turns(self) -> dict[str, TurnData]:
        return {turn.uuid: turn for session in self.sessions for turn in session.turns if turn.uuid}

    @cached_property
    def families(self) -> dict[str, str]:
        return {session.id: session.family or session.id for session in self.sessions}

    @cached_property
    def other_agents(self) -> tuple[str, ...]:
        """The names of those beside Claude Code whose sessions it holds."""
        return tuple(sorted({client_name(each.client) for each in self.sessions if each.client != CLAUDE_CODE}))

    def calls(self) -> Iterator[tuple[TurnData, CallData]]:
        """Those of subagents too."""
        return ((turn, call) for turn in self.turns.values() for call in (*turn.calls, *turn.agent_calls))

    def count_sessions(self, turns: Iterable[TurnData]) -> int:
        """With a family of forks as one."""
        return len({self.families[turn.session_id] for turn in turns})

    def label(self, turn: TurnData) -> str:
        return f"[{self._labels[turn.uuid]}]"

    def cite(self, turns: Iterable[TurnData], most: int = _CITED) -> str:
        """One turn from each of the latest sessions."""
        latest = {self.families[turn.session_id]: turn for turn in sorted(turns, key=lambda turn: turn.at)}
        return " ".join(self.label(turn) for turn in sorted(latest.values(), key=lambda turn: turn.at)[-most:])

    def tidy(self, text: str) -> str:
        """Without secrets, and with paths that would hold in any checkout."""
        if self._roots:
            text = self._roots.sub(lambda found: "" if found[1] else ".", text)
        return without_random(clean(self._home.sub("~", _NEEDLESS_CD.sub("", text))))

    def line(self, text: str, limit: int) -> str:
        """On one line, so that no text can pass for a part of the brief. The cut is in the middle."""
        text = " ⏎ ".join(" ".join(each.split()) for each in self.tidy(text).splitlines() if each.strip())
        end = limit // 3
        return text if len(text) <= limit else f"{text[: limit - end]} {CUT} {text[-end:]}"

    @cached_property
    def _home(self) -> re.Pattern[str]:
        """`clean` knows only the usual places."""
        return re.compile(rf"(?<![\w.~-]){re.escape(str(Path.home()))}(?![\w.-])")

    @cached_property
    def _roots(self) -> re.Pattern[str] | None:
        roots = {checkout_root(session.cwd, self.project.path) for session in self.sessions if session.cwd}
        spellings = {each for root in (*roots, self.project.path) for each in (slashed(root), root.replace("/", "\\"))}
        usable = sorted((each for each in spellings if each and not is_home(each)), key=len, reverse=True)
        return (
            re.compile(rf"(?:{'|'.join(map(re.escape, usable))})(?:([/\\](?=[\w.*]))|(?![\w.-]))") if usable else None
        )

    @cached_property
    def _labels(self) -> dict[str, str]:
        """The shortest beginnings that are unique in the whole project."""
        uuids = sorted(set(Turn.objects.filter(session__project=self.project).values_list("uuid", flat=True)))
        lengths = dict.fromkeys([*uuids, *self.turns], _SHORTEST_LABEL)
        for pair in pairwise(uuids):
            for uuid in pair:
                lengths[uuid] = max(lengths[uuid], common_length(*pair) + 1)
        return {uuid: re.sub(r"[^\w-]", "?", uuid[:length]) for uuid, length in lengths.items()}


def load_history(project: Project, config: Config, *, whole: bool = False) -> History:
    """Headless sessions are left out: a script's prompts are no person's words."""
    if project.excluded or is_excluded(project.path, config.exclude_projects):
        raise UserError(f"{project.name} is excluded, so nothing of it is sent or proposed.")
    listed = Session.objects.listed().filter(project=project)
    ids = list(listed.filter(headless=False).order_by("-ended_at", "id").values_list("id", flat=True))
    chosen = ids if whole else ids[:_LATEST] + _instructive(ids[_LATEST:])[:_EARLIER]
    sessions = load_sessions(Session.objects.filter(id__in=among(chosen)))
    withheld = frozenset(_reaching_into(excluded_folders(config), sessions))
    for session in sessions:
        session.turns = [turn for turn in session.turns if turn.uuid not in withheld]
    return History(project, sessions, len(ids) - len(chosen), listed.count() - len(ids), withheld)


def _instructive(ids: list[str]) -> list[str]:
    turns = Turn.objects.filter(session__in=among(ids), kind__in=(MessageKind.CORRECTION, MessageKind.TEACHING))
    telling = set(turns.values_list("session_id", flat=True))
    return [id for id in ids if id in telling]


def _reaching_into(folders: list[str], sessions: list[SessionData]) -> Iterator[str]:
    """A folder can be named in full, from the home folder, or from where the session began."""
    full = {slashed(expanduser(folder)) for folder in folders}
    fixed = full | {folder.replace(slashed(str(Path.home())), "~", 1) for folder in full}
    for session in sessions if folders else ():
        starts = {slashed(session.cwd), slashed(session.project_path)} - {""}
        relative = "|".join(re.escape(posixpath.relpath(folder, start)) for folder in full for start in starts) or "$^"
        named = re.compile(
            rf"(?:{'|'.join(map(re.escape, fixed))})(?![\w.-])|(?<![\w.-])(?:{relative})/"
            rf"|(?:\b(?:cd|pushd|-C) +[\"']?(?:\./)?|(?=\.\./))(?:{relative})(?![\w.-])"
        )
        yield from (turn.uuid for turn in session.turns if named.search(_all_text(turn)))


def _all_text(turn: TurnData) -> str:
    calls = (text for call in (*turn.calls, *turn.agent_calls) for text in (call.target, call.output, call.prose))
    return "\n".join([turn.text, turn.reply, *calls]).replace("\\", "/")
