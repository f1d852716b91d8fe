from collections.abc import Sequence
from functools import lru_cache

import msgspec

from ingest.steps.programs import is_look
from ingest.vocabulary import Tool


class Step(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A call, or one command of a shell call, reduced to what repeats."""

    name: str  # `mise run lint`, `gh pr view`, `edit *.go`, `search`
    text: str = ""  # A shell command with its arguments, without redirections and trailing filters.
    folder: str = ""  # Where a `cd` in the same call had led.


_DECODER = msgspec.json.Decoder(tuple[Step, ...])


def encode_steps(steps: Sequence[Step]) -> str:
    return msgspec.json.encode(steps).decode()


@lru_cache(maxsize=4096)
def decode_steps(stored: str) -> tuple[Step, ...]:
    return _DECODER.decode(stored) if stored else ()


def main_step(steps: Sequence[Step]) -> str:
    """The step that a call is known by: the first that does more than look around."""
    for step in steps:
        if not is_look(step.name):
            return step.name
    return steps[0].name if steps else ""


@lru_cache(maxsize=4096)
def tool_step(tool: str, name: str, target: str) -> Step:
    """The step of any call but a shell command."""
    if tool in (Tool.EDIT, Tool.WRITE):
        file = target.replace("\\", "/").rpartition("/")[2]
        stem, _, extension = file.rpartition(".")
        return Step(f"{tool} *.{extension}" if stem else f"{tool} {file}".strip())
    if tool in (Tool.SKILL, Tool.DELEGATE):
        return Step(f"{tool} {target}")
    return Step(name if tool in (Tool.MCP, Tool.OTHER) else str(tool))
