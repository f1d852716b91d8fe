"""Making one mined string fit to stand in a Markdown file that an agent loads."""

import re
from collections.abc import Iterable

from ingest.redaction import redact

HOME_FOLDER = re.compile(
    r"(?:(?<![\w.~/>-])|(?<=file://))(?:(?:[A-Za-z]:|/mnt/[a-z]|/[a-z])?[/\\]{1,2}(?:Users|home)[/\\]{1,2}\w[\w.@-]*"
    r"(?: \w+(?=\\))?|/root(?![\w.-]))"
)
_ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]{0,500}(?:\x07|\x1b\\))")
# The joiners are spelling in Persian and Indic scripts and in emoji, so they stay between such characters.
INVISIBLE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u180e\u200b\u200e\u200f\u2028-\u202e"
    "\u2060-\u206f\u3164\ud800-\udfff\ufe00-\ufe0d\ufeff\uffa0\ufff9-\ufffb\U000e0000-\U000e01ef]"
    "|(?<![^\x00-\u05ff\u200c\u200d])[\u200c\u200d]|[\u200c\u200d](?![^\x00-\u05ff])"
)
# The client replaces these when it loads a skill. One backslash protects the first kind, and two do not.
_ARGUMENT = re.compile(r"(\\*)(\$(?:ARGUMENTS|\d))")
_CLIENT_VARIABLE = re.compile(r"\$\{(CLAUDE_\w+)\}(\w?)")
_RUNS_ON_LOAD = re.compile(r"(?<!\w)!(?=`)|```(?=!)")
# A tag could pass for the client's own markup. The placeholders that stand for one-off values are let through.
_TAG = re.compile(r"<(?!(?:n|number|id|url|path|files?|name|branch|commit|project)>)(?=[/!?]|[A-Za-z][\w:-]*[\s>/])")


def clean(text: str) -> str:
    """Without secrets, home folders, control and invisible characters."""
    text = _ESCAPE_SEQUENCE.sub("", text.replace("\r\n", "\n")).replace("\r", "\n")
    # Invisible characters go first: they could split a secret or a command, and so hide it.
    return HOME_FOLDER.sub("~", redact(INVISIBLE.sub("", text)))


def inert(text: str) -> str:
    """The same to a reader and a shell, but the client runs and substitutes none of it."""
    text = _RUNS_ON_LOAD.sub(r"\g<0> ", text)
    text = _CLIENT_VARIABLE.sub(lambda found: f"${{{found[1]}-}}{found[2]}" if found[2] else f"${found[1]}", text)
    return _ARGUMENT.sub(r"\\\2", text)


def quotation(text: str) -> str:
    """One line that can end neither the double quotes around it nor the Markdown around those."""
    line = re.sub('["“”„]', "'", one_clean_line(text))
    line = re.sub("`{2,}", "`", line).rstrip("\\")
    if line.count("`") % 2:
        line = line.replace("`", "'")
    parts = line.split("`")
    parts[::2] = [_TAG.sub("‹", part).replace("](", "] (") for part in parts[::2]]
    return "`".join(parts)


def clipped(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def one_clean_line(text: str) -> str:
    return " ".join(clean(text).split())


def code_span(text: str) -> str:
    line = one_clean_line(text)
    ticks = "`" * (_longest_run(line) + 1)
    padding = " " if "`" in line else ""
    return f"{ticks}{padding}{line}{padding}{ticks}"


def code_block(lines: Iterable[str], indent: str = "", language: str = "sh") -> str:
    """A fenced block that its content cannot close."""
    content = clean("\n".join(lines))
    fence = "`" * max(3, _longest_run(content) + 1)
    return "\n".join(f"{indent}{line}".rstrip() for line in (fence + language, *content.split("\n"), fence))


def _longest_run(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
