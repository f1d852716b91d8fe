"""Telling a command from other code, and from a word."""

from ingest.steps.programs import TOOLCHAINS, is_look
from ingest.text.lexicon import word_set

# Programs whose names mean nothing else, even without backticks.
KNOWN = (TOOLCHAINS - word_set(". source make just go mix bundle tsx powershell")) | word_set(
    "python3 pip3 pipx pipenv conda pytest tox mypy ruff flake8 eslint prettier tsc jest vitest docker-compose podman "
    "kubectl helm terraform gradle mvn xcodebuild brew apt apt-get sudo rm curl wget pkill killall"
)
# Words too, or used in passing by lines that are about something else.
_ALSO_WORDS = word_set("make just go mix bundle black grep rg find fd sed awk chmod kill ssh scp rsync composer rake")
_ALSO_CODE = word_set("cd eval exec export import let open print read return set source time type unset wait")
# What may follow a program's name where no backticks show the command's end.
ACTIONS = word_set(
    "add amend apply build checkout ci clean commit compose deploy destroy dev exec install merge pip publish pull "
    "push rebase reset restore run start stash test uninstall update upgrade"
)


def is_tool(command: str) -> bool:
    """Whether it has the looks of a command."""
    program, *rest = command.split()
    is_script = program.startswith("./") or program.endswith(".sh")
    return program in KNOWN or program in _ALSO_WORDS or is_script or any(word.startswith("-") for word in rest)


def is_ambiguous(command: str) -> bool:
    """A rule about `type`, `sleep` or `cat` is about code, or about one use of it, as often as not."""
    program = command.split()[0]
    is_code = program in _ALSO_CODE or (not program.islower() and not is_tool(command))
    return is_code or command in _ALSO_WORDS or (" " not in command and is_look(command))
