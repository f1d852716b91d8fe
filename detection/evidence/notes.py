"""The lesson in a note that the agent wrote to its memory: often the best wording of what the user just taught."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from detection.evidence.corpus import Episode
from detection.evidence.messages import one_off_details
from ingest.installed.frontmatter import parse
from ingest.text.lexicon import INSTRUCTION
from ingest.text.sentences import sentences
from ingest.timeline import CallData
from ingest.transcripts.prose import shell_notes
from ingest.vocabulary import Outcome, Tool

_LONGEST = 320
_PARAGRAPH = 520  # Up to here the opening is taken whole: half of a list would mislead.
_HEADING = re.compile(r"\A(?:#+ .*\n+)*(?:\*\*[^*\n]+:\*\*)?")
_ASIDE = re.compile(r"(?m)^(?:\*\*[^*\n]+:\*\*|#+ ).*", re.DOTALL)


class Note(NamedTuple):
    """Lines that a call added to the agent's memory or to an instruction file."""

    call: CallData
    path: str
    text: str

    @property
    def in_memory(self) -> bool:
        return "/memory/" in self.path

    @property
    def is_index(self) -> bool:
        return self.path.endswith("MEMORY.md")


def notes_in(calls: Iterable[CallData]) -> list[Note]:
    """With a file tool or through the shell."""
    found = []
    for call in calls:
        if call.writes and call.prose:
            found.append(Note(call, call.target, call.prose))
        elif call.tool == Tool.SHELL and ".md" in call.target:
            found += (Note(call, path, text) for path, text in shell_notes(call.target))
    return found


def wrote_a_note(episode: Episode) -> bool:
    return bool(notes_in(episode.turn.calls))


def noted_lesson(episode: Episode) -> str:
    """Only from a note of the client's `feedback` type: the others record the state of some work."""
    for note in notes_in(episode.turn.calls):
        whole = note.call.tool != Tool.EDIT and note.call.outcome == Outcome.OK
        if whole and note.in_memory and re.search(r"(?m)^ *type: feedback$", note.text):
            parsed = parse(note.text)
            if lesson := _lesson(parsed.string("description"), parsed.body):
                return lesson
    return ""


def written_lesson(episode: Episode) -> str:
    """From any note or addition to an instruction file. For when the user has said that it is a lesson."""
    notes = (parse(note.text) for note in notes_in(episode.turn.calls) if not note.is_index)
    lessons = (_lesson(note.string("description"), _HEADING.sub("", note.body).strip()) for note in notes)
    return next(filter(None, lessons), "")


def _lesson(description: str, body: str) -> str:
    """The description, if it says what to do, and else the note's opening sentences."""
    if INSTRUCTION.search(description) or re.search(r"\b(?:should|not)\b", description):
        return description if len(description) <= _LONGEST else ""
    opening = ""
    whole = " ".join(_ASIDE.sub("", body).replace("**", "").split())
    for sentence in sentences(whole):
        if len(whole) > _PARAGRAPH and len(opening) + len(sentence) > _LONGEST:
            break
        opening = f"{opening} {sentence}".strip()
    return "" if one_off_details(opening) > 1 else opening  # That is the story of the incident.
