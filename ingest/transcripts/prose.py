"""What the agent writes for people and for its later self: notes, commit messages and pull request bodies.

Of a note, the added lines are kept. Of a commit or a pull request, only its form: the subject, headings and trailers,
and the first line under each.
"""

import re
from collections.abc import Iterator

from ingest.redaction import excerpt, redact

_NOTE = 1500
_FORM = 500
_LINE = 90
_INSTRUCTION_FILE = re.compile(
    r"(?:^|/)(?:(?:CLAUDE|CLAUDE\.local|AGENTS|AGENTS\.override|GEMINI|MEMORY)\.md|\.claude/rules/.+\.md"
    r"|(?:projects/[^/]+/memory|agent-memory[\w-]*/[^/]+)/[^/]+\.md)$"
)
_PUBLISHING = re.compile(r"\bgit\b[^\n|;&]{0,200}? commit\b|\b(?:gh pr|glab mr) (?:create|edit)\b")
_HEREDOC = re.compile(r"<<-? ?['\"]?(\w+)['\"]?[^\n]*\n(.*?)(?:\n\s*\1\b|\Z)", re.DOTALL)
_ARGUMENT = r""" (?:{})[ =]?(?:"(?!\$\()((?:[^"\\]|\\.)*)"|'([^']*)')"""
_TITLE = re.compile(_ARGUMENT.format("--title|-t"))
_MESSAGE = re.compile(_ARGUMENT.format("-[a-z]?m|--message|--body|-b|--description"))
_REDIRECTION = re.compile(r"""(?:>>?|\btee(?: -a)?) *["']?([^\s"'<>|;&]+\.md)\b""")
_ECHO = re.compile(_ARGUMENT.format("echo(?: -e)?|printf(?: '%s..')?"))
_STRUCTURE = re.compile(r"#{1,6} |\*\*[^*]+\*\*:?$|[A-Z][\w-]+: \S|(?i:closes|fixes|resolves|refs) \S*#?\d")


def is_instruction_file(path: str) -> bool:
    """One that the client loads into later sessions."""
    return path.endswith(".md") and bool(_INSTRUCTION_FILE.search(path.replace("\\", "/")))


def added_lines(edits: list[tuple[str, str]]) -> str:
    """Of each edit's new text, the lines that its old text lacks."""
    added = []
    for old, new in edits:
        known = set(old.splitlines())
        added += [line for line in redact(new[: 8 * _NOTE]).splitlines() if line.strip() and line not in known]
    return excerpt("\n".join(added), _NOTE)


def shell_notes(command: str) -> Iterator[tuple[str, str]]:
    """Each instruction file that a command writes to from a here-document or an echo, and the text."""
    for target in _REDIRECTION.finditer(command):
        start, end = command.rfind("\n", 0, target.start()) + 1, command.find("\n", target.end())
        heredoc = _HEREDOC.search(command, start)
        echoed = (each for each in _ECHO.finditer(f" {command[: target.start()]}") if each.end() >= target.start() - 2)
        text = heredoc[2] if heredoc and heredoc.start() < end else next((each[1] or each[2] for each in echoed), "")
        if text and is_instruction_file(target[1]):
            yield target[1], text.replace("\\n", "\n").strip()


def message_form(command: str) -> str:
    """The outline of the last commit message or pull request that a redacted command writes."""
    *_, last = None, *_PUBLISHING.finditer(command)
    if last is None:
        return ""
    rest = command[last.start() :]
    heredoc = _HEREDOC.search(rest)
    options = rest[: heredoc.start()] if heredoc else rest
    texts = ["".join(found) for pattern in (_TITLE, _MESSAGE) for found in pattern.findall(options)]
    return _outline("\n".join([*texts, heredoc[2] if heredoc else ""]))


def _outline(message: str) -> str:
    """The subject, headings and trailers, and the first line under the subject and under each heading."""
    kept: list[str] = []
    wanted = 2
    for line in filter(None, map(str.strip, message.splitlines())):
        if _STRUCTURE.match(line):
            wanted = 2 if line[0] in "#*" or not kept else 1
        if wanted > 0:
            kept.append(line if len(line) <= _LINE else line[: _LINE - 1] + "…")
        elif kept[-1] != "…":
            kept.append("…")
        wanted -= 1
    return "\n".join(kept)[:_FORM]
