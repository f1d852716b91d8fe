"""What a guard stops and says. It is kept in a file of data, which only the hook's fixed code reads."""

import re
from typing import Literal

import msgspec

from ingest.errors import UserError
from ingest.guards.matching import Command, Matcher, commands_in

Mode = Literal["stop", "remind"]
MODES: tuple[Mode, ...] = ("stop", "remind")
MAX_MESSAGE = 500

_COMMAND = re.compile(r"(?:\./)?\w[\w./+-]*(?: [\w./:@=+,~^%-]+)*", re.ASCII)
_MAX_COMMAND = 200


class Guard(msgspec.Struct, frozen=True, kw_only=True):
    mode: Mode = "remind"
    commands: tuple[str, ...]
    allowed: tuple[str, ...] = ()  # Forms of those commands that it lets through.
    message: str

    @property
    def name(self) -> str:
        return "-".join(["no", *re.findall("[a-z0-9]+", " ".join(self.commands[:1]).lower())])[:60].rstrip("-")

    @property
    def matcher(self) -> Matcher:
        return Matcher(self.commands, self.allowed)

    @property
    def text(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self), indent=2).decode() + "\n"

    @property
    def problem(self) -> str:
        """Why it cannot work as it stands."""
        if not self.commands:
            return "Name at least one command to stop."
        if odd := [each for each in (*self.commands, *self.allowed) if not is_plain(each)]:
            return f"“{odd[0][:80]}” is not a plain command. Give a program and its arguments, without shell syntax."
        if idle := [each for each in self.commands if not self.matcher.stops(Command(each.split()))]:
            return f"What it lets through includes all of “{idle[0]}”, so it would never stop that."
        if not self.message.strip():
            return "Say what the agent should do instead."
        return f"The message has over {MAX_MESSAGE} characters." if len(self.message) > MAX_MESSAGE else ""


def is_plain(command: str) -> bool:
    """A program and literal arguments."""
    return len(command) <= _MAX_COMMAND and bool(_COMMAND.fullmatch(command)) and bool(commands_in(command))


def parse_guard(content: bytes | str) -> Guard:
    try:
        guard = msgspec.json.decode(content, type=Guard)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise UserError(f"The guard's file is not valid: {error}.") from error
    if guard.problem:
        raise UserError(f"The guard's file is not valid. {guard.problem}")
    return guard
