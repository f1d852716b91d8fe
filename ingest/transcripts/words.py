"""Telling the user's words from the client's."""

import re
from typing import NamedTuple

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
_CLIENT_TAGS = (
    r"system-reminder|ide_\w+|task-notification|local-command-\w+|bash-std\w+|[\w-]+-hook|[\w-]+-event"
    r"|teammate-message|agent-message|bash-notification|agent-notification|scheduled-task|system[_-]instruction"
)
_CLIENT_BLOCK = re.compile(rf"(?:^|(?<=>))[ \t]*<({_CLIENT_TAGS})\b[^>]*>.*?(?:</\1>|\Z)", re.DOTALL | re.MULTILINE)
_REMINDER = re.compile(r"<system-reminder>.*?</system-reminder>", re.DOTALL)
_FEEDBACK = re.compile(r"(?:the user said:|following reason for the rejection:)(.*)", re.DOTALL)
_FEEDBACK_FOOTER = re.compile(r"\n+Note: The user's next message may contain.*", re.DOTALL)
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
    if "<" in text:
        text = _CLIENT_BLOCK.sub("", _REMINDER.sub("", text))
    text = text.strip()
    return "" if text.startswith(_CLIENT_OPENINGS) else text


def refusal_comment(result: str) -> str:
    said = _FEEDBACK.search(result)
    return typed_words(_FEEDBACK_FOOTER.sub("", said[1])) if said else ""


def plan_title(plan: str) -> str:
    heading = _PLAN_TITLE.search(plan)
    return heading[1] if heading else plan.removeprefix(PLAN_HANDOVER).strip().partition("\n")[0]


def wrapped_command(text: str) -> SlashCommand:
    name = tagged(text, "command-name") or tagged(text, "command-message").partition(" ")[0]
    return SlashCommand(name.lstrip("/"), tagged(text, "command-args"))


def bare_command(text: str) -> SlashCommand | None:
    found = _SLASH_COMMAND.fullmatch(text)
    return SlashCommand(found[1], found[2] or "") if found else None
