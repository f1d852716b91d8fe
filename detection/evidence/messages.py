"""The parts of a typed message: what it asks, what was pasted into it, and its details."""

import re
from functools import lru_cache
from typing import NamedTuple

from ingest.text.sentences import as_order as as_order
from ingest.text.sentences import sentences as sentences
from ingest.text.terms import PAGE_KIND, PATH, URL

_LONG = 200  # Characters after a lead-in from which they are taken for pasted text.
_READ = 1500
_FENCED = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_ATTACHMENT = re.compile(r"\[(?:Image|Pasted text)[^\]\n]*\]")
_LEAD_IN = re.compile(r"([^\n]{8,160}?)[:：](?:\s+|(?<=：))(?![\s/~]|[A-Z]:\\|https?:)")
_LABEL = re.compile(r"^[ \t#*]*([^\W\d_]+(?: [^\W\d_]+){1,2})[ \t*]*$", re.MULTILINE)
_OUTPUT = re.compile(r"^\s*(?:[-=]{3}|[>$+|│⎿⏺●❯{}\[]|at |\S+:\d+)|\t|\S {3,}\S")
_ONE_OFF = re.compile(r"\b[0-9a-f]{7,}\b|\d{2,}|\d\.\d|\w_\w|[a-z][A-Z]\w|\w\.[a-z]{1,4}\b|[{}<>|=]", re.ASCII)
_BRANCH = r"(?:feat(?:ure)?|fix|bugfix|hotfix|chore|wip|spike)/[\w.-]+"
_ONE_TASK = re.compile(
    rf"(?i)\bthe {_BRANCH} branch|\b(?:on|to|from|off|use) (?:branch )?{_BRANCH}(?![\w/<*-])"
    r"|\b(?:pr|mr|pull request|issue|ticket) (?:#|[a-z]+-)?\d+\b"
)
_ASIDE = re.compile(r"(?i)[,;(]|\b(?:like|e\.g\.|such as|for example|as in|see|because|since)\W")
_DETAIL = re.compile(rf"{URL.pattern}|{PATH.pattern}|(?<![\w.])\d+(?:\.\d+)*\b", re.ASCII)


class Message(NamedTuple):
    ask: str  # The user's own words, or the labels of a text that was pasted with none.
    pasted: bool = False


def read_message(text: str) -> Message:
    text = _ATTACHMENT.sub("", text[:_READ]).strip()
    fenced = "```" in text
    lead_in = _LEAD_IN.match(text)
    if (
        lead_in
        and (len(text) - lead_in.end() > _LONG or fenced or not is_prose(text[lead_in.end() :]))
        and not _OUTPUT.search(lead_in[1])
    ):
        return Message(lead_in[1].strip(), pasted=True)
    if len(text) > _LONG and (label := _LABEL.search(text[:_LONG])) and label.start() + len(label[0]) < len(text):
        return Message(label[1], pasted=True)
    own = own_lines(text)
    return Message(own, pasted=fenced or sum(bool(line.strip()) for line in text.splitlines()) - own.count("\n") > 2)


def own_lines(text: str) -> str:
    """Without code and the output of programs."""
    lines = _FENCED.sub("", text[:_READ]).splitlines()
    return "\n".join(line for line in lines if line.strip() and not _OUTPUT.search(line))


def is_prose(text: str) -> bool:
    return not any(map(_OUTPUT.search, text.splitlines()[:3]))


@lru_cache(maxsize=1 << 14)
def one_off_details(text: str) -> int:
    """How many paths, links, numbers and identifiers tie a text to one task."""
    without_places, places = PATH.subn("", URL.sub("/a/b", text))
    return places + len(_ONE_OFF.findall(without_places))


def names_one_task(text: str) -> bool:
    """A feature's branch, a pull request or a ticket, other than as an example or a reason."""
    return bool(_ONE_TASK.search(_ASIDE.split(text)[0]))


@lru_cache(maxsize=1 << 14)
def without_details(text: str) -> str:
    """With links and absolute paths cut down to the part that is the same next time."""
    return PATH.sub(_general_path, URL.sub(_general_link, text))


def _general_link(url: re.Match[str]) -> str:
    kind = PAGE_KIND.search(url[0])
    return f"…/{kind[1]}/…" if kind else "…"


def _general_path(path: re.Match[str]) -> str:
    if not re.match(r"[/~\\]|[A-Za-z]:", path[0]):
        return path[0]
    return "…/" + re.split(r"[/\\]", path[0].rstrip("/"))[-1]


def argument_kind(text: str) -> str:
    """The kind of value that a request comes with."""
    if URL.search(text):
        return "url"
    if PATH.search(text):
        return "path"
    return "number" if re.search(r"(?<![\w.])#?\d{2,}\b", text, re.ASCII) else ""


def with_placeholders(copies: list[str]) -> str:
    """The last copy of a sentence, with a name for each link, path or number that the others do not share."""

    def general(found: re.Match[str]) -> str:
        shared = sum(found[0] in copy for copy in copies) > max(1, len(copies) * 0.7)
        return found[0] if shared and found[0][0] not in "/~" else f"<{argument_kind(found[0]) or 'number'}>"

    return _DETAIL.sub(general, copies[-1]) if len(copies) > 1 else without_details(copies[0])
