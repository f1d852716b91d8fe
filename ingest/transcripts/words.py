"""Telling the user's words from the client's."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ingest.transcripts.blocks import PASTE, Block, as_paste, blocks

_CLIENT_OPENINGS = (
    "This session is being continued from a previous conversation",
    "Caveat: The messages below were generated",
    "Operation stopped by hook",
    "Stop hook feedback:",
    "Another Claude session sent a message",
    "Base directory for this skill:",
    "Unknown skill:",
    "Unknown slash command:",
    "The user wants to clarify these questions",
    "Continue from where you left off.",
    "[Image: source:",
    "Read the output file to retrieve the result:",
    "Full transcript available at:",
)
_CLIENT_TAG = re.compile(
    r"system-reminder|ide_\w+|task-notification|local-command-\w+|bash-std\w+|[\w-]+-hook|[\w-]+-event"
    r"|teammate-message|agent-message|bash-notification|agent-notification|scheduled-task|system[_-]instruction"
)
# Some editors wrap the prompt itself.
_PROMPT_TAG = re.compile(r"user[_-](?:query|message|request|prompt|input)")
# Markup that people paste and ask about. Components begin with a capital.
_MARKUP = re.compile(
    r"[A-Z].*|\w+:\w+|html|head|body|div|span|p|a|ul|ol|li|h\d|table|tr|td|form|label|button|select|textarea|section|nav"
    r"|main|header|footer|article|aside|dialog|details|script|style|template|svg|iframe|video|pre|code|plist|project"
)
_FEEDBACK = re.compile(r"(?:the user said:|following reason for the rejection:)(.*)", re.DOTALL)
_FEEDBACK_FOOTER = "\nNote: The user's next message may contain"
_MOST_TAGS = 5000
_PASTE_END = 5000  # More than is stored of either end.
_PLAN_TITLE = re.compile(r"^#+ *(?:Plan: *)?(.+)", re.MULTILINE)
_SLASH_COMMAND = re.compile(r"/([\w:.-]+)(?:\s+(.*))?", re.DOTALL)

INTERRUPTION = "[Request interrupted by user"
PLAN_HANDOVER = "Implement the following plan:"
SKILL_BODY = "Base directory for this skill: "


class SlashCommand(NamedTuple):
    name: str
    arguments: str


def tagged(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()


def typed_words(text: str) -> str:
    """What is left of a message without the parts that the client wrote."""
    if tags := text.count("<"):
        text = _without_blocks(text) if tags <= _MOST_TAGS else _as_one_paste(text)
    text = text.strip()
    return "" if text.startswith(_CLIENT_OPENINGS) else text


def is_reminder(text: str) -> bool:
    return text.lstrip().startswith("<system-reminder>") and text.rstrip().endswith("</system-reminder>")


def _as_one_paste(text: str) -> str:
    """From the first tag to the last."""
    start, end = text.index("<"), max(text.rindex("<"), text.rfind(">")) + 1
    pasted = text[start:end]
    if len(pasted) > 2 * _PASTE_END:
        pasted = f"{pasted[:_PASTE_END]}\n{pasted[-_PASTE_END:]}"
    return text[:start] + as_paste(pasted) + text[end:]


def _without_blocks(text: str) -> str:
    parts: list[str | Block] = []
    at = 0
    for block in blocks(text):
        opening, closing = block
        if opening.start < at:
            continue
        end = closing.end if closing else len(text)
        apart = _begins_line(text, opening.start, at) or _is_appended(text, block)
        if opening.name == PASTE:
            parts.append(text[at:end])
        elif (apart and _CLIENT_TAG.fullmatch(opening.name)) or (closing and opening.name == "system-reminder"):
            parts.append(text[at : opening.start])
        elif apart and closing:
            parts += [text[at : opening.start], block]
        else:
            continue
        at = end
    return "".join(_without_additions(text, [*parts, text[at:]]))


def _begins_line(text: str, start: int, last_end: int) -> bool:
    """Or follows another block."""
    before = text[max(last_end, start - 200) : start].rstrip(" \t")
    return not before or before.endswith("\n")


def _is_appended(text: str, block: Block) -> bool:
    """An editor's block can also end the message, on the prompt's own line."""
    opening, closing = block
    by_an_editor = _CLIENT_TAG.fullmatch(opening.name) or (opening.attributes and not _MARKUP.fullmatch(opening.name))
    return bool(by_an_editor and closing and not text[closing.end : closing.end + 200].strip())


def _without_additions(text: str, parts: list[str | Block]) -> Iterator[str]:
    """Editors keep inventing blocks, and put them before or after the prompt. People's own tags are plain words."""
    said = [index for index, part in enumerate(parts) if isinstance(part, str) and part.strip()]
    for index, part in enumerate(parts):
        if isinstance(part, str):
            yield part
        elif part.closing:
            opening, whole = part.opening, text[part.opening.start : part.closing.end]
            if _PROMPT_TAG.fullmatch(opening.name):
                yield text[opening.end : part.closing.start]
            elif said and said[0] < index < said[-1]:
                yield whole
            elif _MARKUP.fullmatch(opening.name) or (opening.name.isalpha() and not opening.attributes):
                yield as_paste(whole) if said else whole


def refusal_comment(result: str) -> str:
    said = _FEEDBACK.search(result)
    return typed_words(said[1].partition(_FEEDBACK_FOOTER)[0]) if said else ""


def plan_title(plan: str) -> str:
    heading = _PLAN_TITLE.search(plan)
    return heading[1] if heading else plan.removeprefix(PLAN_HANDOVER).strip().partition("\n")[0]


def wrapped_command(text: str) -> SlashCommand:
    name = tagged(text, "command-name") or tagged(text, "command-message").partition(" ")[0]
    return SlashCommand(name.lstrip("/"), tagged(text, "command-args"))


def bare_command(text: str) -> SlashCommand | None:
    found = _SLASH_COMMAND.fullmatch(text)
    return SlashCommand(found[1], found[2] or "") if found else None
