"""Names of skills. One that is already in use would replace its namesake."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from itertools import count

MAX_NAME = 64

_NAME = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
_BUNDLED_SKILLS = """
    batch claude-api code-review dataviz debug deep-research doctor fewer-permission-prompts init keybindings-help
    loop plugin-authoring review run run-skill-generator schedule security-review simplify update-config verify
    workflow-authoring"""
_BUILT_IN_COMMANDS = """
    add-dir agents allowed-tools auto-mode-setup autocompact autofix-pr bashes branch btw bug cd checkpoint chrome
    clear color compact config context continue copy cost desktop diff effort exit export extra-usage fast feedback
    focus fork goal heapdump help hooks ide insights install-github-app install-slack-app keybindings list-agents
    login logout mcp memory mobile model new output-style passes permissions plan plugin plugins pr-comments
    privacy-settings quit recap release-notes reload-plugins reload-skills remote-control remote-env rename reset
    resume rewind sandbox settings skills stats status statusline stickers tasks team-onboarding teleport
    terminal-setup theme todos undo upgrade usage vim voice workflow-launch-exec workflows"""
BUNDLED_SKILLS = frozenset(_BUNDLED_SKILLS.split())
BUNDLED = frozenset(f"{_BUNDLED_SKILLS} {_BUILT_IN_COMMANDS}".split())
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d")


def name_problem(name: str, taken: Collection[str] = ()) -> str:
    """Why a new skill cannot have this name; empty if it can."""
    if not _NAME.fullmatch(name):
        return "A name is made of lower-case letters, digits and single hyphens between them."
    if len(name) > MAX_NAME:
        return f"A name has at most {MAX_NAME} characters."
    if name in BUNDLED:
        return f"Claude Code has its own /{name}, which this would replace. Choose another name."
    if name in taken:
        return f"A skill or command named {name} is already installed. Choose another name."
    if _WINDOWS_DEVICE.fullmatch(name):
        return f"Windows cannot hold a folder named {name}. Choose another name."
    return ""


def slug(text: str) -> str:
    """`text` as a name, cut between words; empty if it has no Latin letter or digit."""
    plain = "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    name = "-".join(re.findall("[a-z0-9]+", plain.lower()))
    return name if len(name) <= MAX_NAME else name[: MAX_NAME + 1].rpartition("-")[0] or name[:MAX_NAME]


def free_name(name: str, taken: Collection[str] = ()) -> str:
    """`name` if a new skill can have it, and otherwise the nearest one that it can."""
    return next(each for each in _variants(slug(name) or "run") if not name_problem(each, taken))


def _variants(name: str) -> Iterator[str]:
    yield name
    stem = name[: MAX_NAME - len("-routine")].rstrip("-")
    yield f"{stem}-routine"
    yield from (f"{stem}-{number}" for number in count(2))
