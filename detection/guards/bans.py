"""The commands that a text bans without condition. A guard that stops right commands does harm, so doubt is silence."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile

from detection.guards.passages import TITLE, Passage, passages_of
from detection.guards.programs import is_ambiguous, is_tool
from detection.guards.wording import NEGATION, SPAN, Said, bans_said, makes_an_exception, prose, recommended
from detection.safety.text import clean, clipped
from ingest.guards.guard import MAX_MESSAGE, Guard, is_plain
from ingest.guards.matching import Command, Matcher, commands_in
from ingest.installed.frontmatter import parse

_PLACEHOLDER = re.compile(r"(?: (?:<[\w -]+>|\.\.\.|…))+$")


@dataclass(frozen=True)
class Ban:
    line: int
    last_line: int
    text: str
    commands: tuple[str, ...]
    allowed: tuple[str, ...] = ()
    is_certain: bool = True  # If not, it may be about code, until a call shows that this is a command.

    @property
    def matcher(self) -> Matcher:
        return Matcher(self.commands, self.allowed)


@lru_cache(maxsize=256)
def read_bans(text: str) -> tuple[Ban, ...]:
    if "paths" in parse(text).fields:  # It holds for some files, and a command belongs to none.
        return ()
    passages = [each for each in passages_of(text) if not each.is_code]
    bans = [ban for passage in passages if (ban := _ban(passage)) and not _is_excepted(ban, passages)]
    return tuple(filter(None, (narrowed(ban, asked_for(text)) for ban in bans)))


@lru_cache(maxsize=256)
def asked_for(text: str) -> tuple[str, ...]:
    """The command lines that a text tells the agent to run, or shows with no word against them."""
    return tuple(line for passage in passages_of(text) for line in _asked_in(passage))


def narrowed(ban: Ban, asked: Iterable[str]) -> Ban | None:
    """Where the instructions themselves ask for a form of the command, that is let through."""
    lines = (re.sub(r"<[\w -]+>", "$", line) for line in asked)
    stopped = [each for line in lines for each in commands_in(line) if ban.matcher.stops(each)]
    forms = [" ".join(takewhile(lambda word: is_plain(f"x {word}"), each.words)) for each in stopped]
    allowed = _distinct([*ban.allowed, *filter(is_plain, forms)])
    commands = tuple(each for each in ban.commands if Matcher([each], allowed).find(each))
    allowed = tuple(each for each in allowed if Matcher(commands).find(each))
    return replace(ban, commands=commands, allowed=allowed) if commands else None


def guard_for(bans: Iterable[Ban]) -> Guard:
    found = list(bans)
    return Guard(
        commands=_distinct(each for ban in found for each in ban.commands),
        allowed=_distinct(each for ban in found for each in ban.allowed),
        message=clipped(clean(" ".join(_distinct(ban.text for ban in found))), MAX_MESSAGE),
    )


def exceptions_for(command: str, right: str) -> tuple[str, ...] | None:
    """What a ban must let through so as not to stop its own remedy. None if no flag tells the two apart."""
    ban = Command(command.split())
    remedies = [each for each in commands_in(_PLACEHOLDER.sub(" x", right)) if ban.covers(each)]
    added = [sorted(each.flags - ban.flags) for each in remedies]
    added = [
        ["--", *each.words[each.words.index("--") + 1 :]] if flags == ["--"] else flags
        for each, flags in zip(remedies, added, strict=True)
    ]
    return tuple(" ".join([command, *flags]) for flags in added) if all(added) else None


def _ban(passage: Passage) -> Ban | None:
    remedies, commands, allowed, certain = recommended(passage.text), [], [], True
    for said in bans_said(passage):
        for command in _commands(said):
            exceptions = [exceptions_for(command, right) for right in remedies]
            if None not in exceptions:
                commands.append(command)
                allowed += [each for found in exceptions for each in found or ()]
                certain = certain and (said.is_run or is_tool(command))
    if not commands:
        return None
    text = passage.text if NEGATION.search(prose(passage.text)[:20]) or passage.text[0] != "`" else _whole(passage)
    return Ban(
        passage.line, passage.last_line, text, _distinct(commands), _distinct(filter(is_plain, allowed)), certain
    )


def _is_excepted(ban: Ban, passages: list[Passage]) -> bool:
    """By the next passage, or by any that names its command outside backticks."""
    following = next((each.text for each in passages if each.line > ban.line), "")
    names = re.compile("|".join(rf"(?<![\w-]){re.escape(each)}(?![\w-])" for each in ban.commands))
    naming = (each.text for each in passages if names.search(prose(each.text)))
    return any(map(makes_an_exception, (" ".join(following.split()[:3]), *naming)))


def _whole(passage: Passage) -> str:
    """An item of a list of bans says nothing without the line over it."""
    opening = passage.above[-1] if passage.above and NEGATION.search(passage.above[-1]) else ""
    return f"{opening.removeprefix(TITLE).rstrip(':')}: {passage.text}" if opening else passage.text


def _commands(said: Said) -> Iterator[str]:
    for wrong in said.wrong:
        placeholder = _PLACEHOLDER.search(wrong)
        command = wrong.removesuffix(placeholder[0]) if placeholder and said.right.endswith(placeholder[0]) else wrong
        if not is_plain(command) or "..." in command.split():
            continue
        is_swap = bool(said.right) and is_tool(said.right) and is_tool(command)
        if said.is_run or is_swap or not is_ambiguous(command):
            yield command


def _asked_in(passage: Passage) -> Iterator[str]:
    if any(NEGATION.search(prose(each)) for each in passage.above[-1:]):
        yield from recommended(passage.text)
    elif passage.is_code:
        is_warning = False
        for line in passage.text.splitlines():
            code, _, comment = line.strip().removeprefix("$ ").partition("#")
            is_warning = is_warning if code else bool(NEGATION.search(comment))
            if code and not is_warning and not NEGATION.search(comment):
                yield code
    else:
        yield from recommended(passage.text) if NEGATION.search(prose(passage.text)) else SPAN.findall(passage.text)


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(texts))
