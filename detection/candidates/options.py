"""What a skill's frontmatter could add. Each is inferred from the evidence, and left off until the user asks."""

import re
from dataclasses import dataclass

from detection.patterns import Action, Kind, Pattern
from detection.safety import clean, code_span, danger, effects
from detection.safety.markdown import split_frontmatter
from detection.safety.text import inert
from ingest.clock import local_date
from ingest.installed.frontmatter import set_field
from ingest.steps.programs import is_look

_MOST_GRANTS = 6
_EXACT = re.compile(r"[\w./][\w./:@+-]*(?: [\w./:@=+-]+)*", re.ASCII)
_READS = re.compile(
    r"read|search|find|fetch|git (?:status|diff|log|show|blame)|(?:gh|glab) \w+ (?:view|list|diff|checks)"
    r"|mcp__.+_(?:get|list|read|search|query|find)\w*"
)
# They change history, reach other machines or install code; the last form is a PowerShell cmdlet.
_TOO_POWERFUL = re.compile(
    r"(?:git|gh|glab|ssh|scp|rsync|curl|wget|aws|gcloud|az|kubectl|terraform|docker|psql|mysql|kill|pkill|chmod|mv|cp"
    r"|(?:ba|z)?sh$|python3?$|node$|[A-Z]\w+-[A-Z]\w+)\b|.*\b(?:install|add|deploy|publish|release|migrate|reset|clean)\b"
)


@dataclass(frozen=True)
class Option:
    key: str
    label: str
    explanation: str
    fields: dict[str, str]
    line: str = ""  # What the body needs with it,
    closing: str = ""  # and what goes at its end.


def offered_options(pattern: Pattern) -> list[Option]:
    return [option for infer in (_grant, _argument, _fork, _evidence) if (option := infer(pattern))]


def with_option(text: str, option: Option) -> str:
    for key, value in option.fields.items():
        text = set_field(text, key, value)
    text += option.closing
    frontmatter, body = split_frontmatter(text)
    if not option.line or "$ARGUMENTS" in body.replace("\\$", ""):
        return text
    title = re.match(r"\s*(?:# .*\n+)?", body)
    end = title.end() if title else 0
    return f"{frontmatter}{body[:end]}{option.line}\n\n{body[end:]}"


def _grant(pattern: Pattern) -> Option | None:
    commands = list(dict.fromkeys(action.command for action in pattern.actions if _can_be_granted(action)))
    if not commands:
        return None
    return Option(
        "allowed-tools",
        "Run its exact commands without asking",
        "This grants permission and restricts nothing. In return, Claude has to ask before it loads the skill itself.",
        {"allowed-tools": " ".join(f"Bash({command})" for command in commands[:_MOST_GRANTS])},
    )


def _can_be_granted(action: Action) -> bool:
    command = action.command
    if not _EXACT.fullmatch(command) or clean(command) != command or danger(command) or effects(command):
        return False
    return bool(_READS.fullmatch(action.name)) or not _TOO_POWERFUL.match(command)


def _argument(pattern: Pattern) -> Option | None:
    if not pattern.argument:
        return None
    return Option(
        "argument-hint",
        f"Take the {pattern.argument} as an argument",
        "What you type after the skill's name is put into its text.",
        {"argument-hint": f"[{pattern.argument}]"},
        f"The {pattern.argument} to work on, if one was given: $ARGUMENTS",
    )


def _fork(pattern: Pattern) -> Option | None:
    """The fourth safety pass: research is offered an agent that cannot write."""
    if pattern.kind not in (Kind.REQUEST, Kind.ROUTINE, Kind.APPROACH) or not pattern.actions:
        return None
    if not all(map(_only_reads, pattern.actions)):
        return None
    return Option(
        "fork",
        "Run it in a read-only subagent",
        "Every step only reads. The subagent does not see your conversation, and only its answer enters it.",
        {"context": "fork", "agent": "Explore"},
    )


def _evidence(pattern: Pattern) -> Option:
    from detection.drafting.descriptions import circumstances, occasion  # It loads Jinja2.

    dates = " to ".join(dict.fromkeys(str(local_date(at)) for at in (pattern.first_seen, pattern.last_seen)))
    files = f"Files: {', '.join(map(code_span, pattern.context.files[:3]))}." if pattern.context.files else ""
    note = " ".join(filter(None, [f"{occasion(pattern)} ({dates}).", circumstances(pattern), files]))
    explanation = "Its dates, sessions and files, for your teammates. The agent has no use for them."
    return Option(
        "evidence", "Add a note on its evidence", explanation, {}, closing=f"\n## Evidence\n\n{inert(note)}\n"
    )


def _only_reads(action: Action) -> bool:
    return bool(_READS.fullmatch(action.name) or is_look(action.name)) and not effects(action.command)
