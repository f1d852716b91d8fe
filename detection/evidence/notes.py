"""The lesson in a note that the agent wrote to its memory: often the best wording of what the user just taught."""

import re

from detection.evidence.corpus import Episode
from detection.evidence.messages import one_off_details
from ingest.installed.frontmatter import parse
from ingest.text.lexicon import INSTRUCTION
from ingest.text.sentences import sentences
from ingest.vocabulary import Outcome, Tool

_LONGEST = 320
_PARAGRAPH = 520  # Up to here the opening is taken whole: half of a list would mislead.
_HEADING = re.compile(r"\A(?:#+ .*\n+)*(?:\*\*[^*\n]+:\*\*)?")
_ASIDE = re.compile(r"(?m)^(?:\*\*[^*\n]+:\*\*|#+ ).*", re.DOTALL)


def wrote_a_note(episode: Episode) -> bool:
    """To its memory, or to an instruction file."""
    return any(call.writes and call.prose for call in episode.turn.calls)


def noted_lesson(episode: Episode) -> str:
    """Only from a note of the client's `feedback` type: the others record the state of some work."""
    for call in episode.turn.calls:
        if call.tool == Tool.WRITE and call.outcome == Outcome.OK and "/memory/" in call.target:
            note = parse(call.prose)
            if re.search(r"(?m)^ *type: feedback$", call.prose) and (
                lesson := _lesson(note.string("description"), note.body)
            ):
                return lesson
    return ""


def written_lesson(episode: Episode) -> str:
    """From any note or addition to an instruction file. For when the user has said that it is a lesson."""
    notes = (parse(call.prose) for call in episode.turn.calls if call.writes and not call.target.endswith("MEMORY.md"))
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
