"""One skill, command, agent or instruction file as plain data."""

import codecs
import hashlib
import os
import re
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from ingest.folders import config_folder
from ingest.installed.files import LARGEST, SHOWN, leads_outside, read_start
from ingest.installed.frontmatter import parse
from ingest.vocabulary import CLAUDE_CODE

_TRUE = ("true", "yes", "on", "1")


class ItemKind(StrEnum):
    SKILL = "skill"
    COMMAND = "command"
    AGENT = "agent"
    RULE = "rule"  # An instruction file.


INVOKED = (ItemKind.SKILL, ItemKind.COMMAND, ItemKind.AGENT)  # Each has a folder named after it.


class Override(StrEnum):
    """What `skillOverrides` can make of a skill or command."""

    NAME_ONLY = "name-only"
    TYPED_ONLY = "user-invocable-only"
    OFF = "off"


class Level(StrEnum):
    PROJECT = "project"
    USER = "user"
    PLUGIN = "plugin"


@dataclass(frozen=True, slots=True)
class Location:
    """What is known of an item from where its file lies."""

    path: Path
    name: str
    kind: ItemKind
    level: Level
    project: str = ""  # The project's folder; empty if it applies everywhere.
    plugin: str = ""
    ignored: str = ""  # Why the client does not load it.
    subfolder: str = ""  # Of the project. The file is loaded only when the agent works there.
    also_in: frozenset[str] = frozenset()  # Further projects that load it.
    off_in: frozenset[str] = frozenset()  # Projects that do not, although it applies everywhere else.
    kept: str = ""  # Why it is not for skilldash to change.
    description: str = ""  # A plugin's manifest can give a command's description,
    content: str = ""  # and even its text. There is then no file at `path`.
    other_root: str = ""  # Another agent's folder, if it was found there.


@dataclass(slots=True)
class Installed:
    path: Path
    name: str  # As it is invoked, without a slash: `deploy`, `gsd:plan-phase`, `plugin:skill`.
    kind: ItemKind
    level: Level
    project: str = ""
    plugin: str = ""
    ignored: str = ""
    text: str = ""  # The whole file, with its own line endings.
    digest: str = ""  # The SHA-256 of its bytes.
    body: str = ""
    frontmatter: dict[str, Any] = field(default_factory=dict)
    description: str = ""  # As the model sees it: the body's first line where there is no other.
    when_to_use: str = ""
    described: bool = True  # By its author. A plugin's skill or command is listed only then.
    problem: str = ""  # What is wrong with its frontmatter.
    unreadable: str = ""  # Why `text` is not exactly what the file holds.
    linked_outside: bool = False
    installed_at: int = 0
    modified_at: int = 0
    shadowed_by: Path | None = None  # The file of the same name that the client loads instead.
    subfolder: str = ""
    also_in: frozenset[str] = frozenset()
    off_in: frozenset[str] = frozenset()
    kept: str = ""
    override: Override | None = None  # In its own project, or else in the user's settings.
    overrides: dict[str, Override | None] = field(default_factory=dict)  # In the projects where that differs.
    for_claude: bool = True  # Claude Code looks at it. `ignored`, `shadowed_by` and `override` then say what it does.
    others: tuple[str, ...] = ()  # The other agents that load it.
    notes: tuple[str, ...] = ()  # Why one of them does not, or not all of it.
    links: tuple[Path, ...] = ()  # The other paths at which agents find it.
    other_root: str = ""

    def applies_to(self, project: str) -> bool:
        return (self.project in ("", project) or project in self.also_in) and project not in self.off_in

    @property
    def id(self) -> str:
        return item_id(self.path)

    @property
    def loaded(self) -> bool:
        return self.loaded_by_claude or bool(self.others)

    @property
    def loaded_by_claude(self) -> bool:
        return self.for_claude and not self.ignored and not self.shadowed_by and self.override != Override.OFF

    @property
    def clients(self) -> tuple[str, ...]:
        """The agents that load it."""
        return (CLAUDE_CODE,) * self.loaded_by_claude + self.others

    @property
    def writable(self) -> bool:
        return not self.read_only

    @property
    def read_only(self) -> str:
        """Why skilldash never changes it; empty if it may."""
        if self.level == Level.PLUGIN:
            return "Plugin files are read-only: the plugin's next update would undo any change."
        if self.kept:
            return self.kept
        if self.linked_outside:
            return f"It is a link that leads outside {self.boundary}, so it is read-only here."
        return self.unreadable

    @property
    def boundary(self) -> Path:
        """The folder that no change to it may leave. A project's skills are often links to another of its folders."""
        return Path(self.project) if self.project else self.root

    @property
    def root(self) -> Path:
        """The `.claude` or config folder that it lies in, or its like for another agent."""
        if self.other_root:
            return Path(self.other_root)
        return Path(self.project, self.subfolder, ".claude") if self.project else config_folder()

    @property
    def alias(self) -> str:
        """A `name` that differs from the folder's works too."""
        named = self.frontmatter.get("name") if self.kind == ItemKind.SKILL else None
        alias = f"{self.plugin}:" * bool(self.plugin) + named if named and isinstance(named, str) else ""
        return "" if alias == self.name else alias

    @property
    def names(self) -> set[str]:
        """Beside a namesake, a subfolder's skill goes by `folder:name`."""
        scoped = f"{self.subfolder}:{self.name}" if self.subfolder and self.kind == ItemKind.SKILL else ""
        return {self.name, *filter(None, (self.alias, scoped))}

    @property
    def skills(self) -> list[str]:
        """Those that an agent preloads."""
        named = self.frontmatter.get("skills", []) if self.kind == ItemKind.AGENT else []
        return named.replace(",", " ").split() if isinstance(named, str) else [str(each) for each in named]

    @property
    def model_invocable(self) -> bool:
        hidden = str(self.frontmatter.get("disable-model-invocation", "")).lower() in _TRUE
        hidden |= self.override in (Override.TYPED_ONLY, Override.OFF)
        hidden |= bool(self.plugin) and not self.described
        return self.kind in (ItemKind.SKILL, ItemKind.COMMAND) and not hidden


def item_id(path: Path | str) -> str:
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:10]


def read_item(location: Location) -> Installed:
    """Never fails: what is wrong with a file is part of the answer."""
    if location.content:
        return parse_item(location, location.content.encode())
    try:
        content, status = read_start(location.path), location.path.stat()
    except OSError as error:
        item = parse_item(location, b"")
        item.unreadable = item.ignored = f"The file cannot be read: {error.strerror}."
        return item
    item = parse_item(location, content)
    item.linked_outside = leads_outside(item.path, item.boundary)
    item.modified_at = int(status.st_mtime * 1000)
    item.installed_at = min(item.modified_at, int(getattr(status, "st_birthtime", status.st_mtime) * 1000))
    return item


def parse_item(location: Location, content: bytes) -> Installed:
    at = location
    item = Installed(at.path, at.name, at.kind, at.level, at.project, at.plugin, at.ignored)
    item.subfolder, item.also_in, item.off_in, item.kept = at.subfolder, at.also_in, at.off_in, at.kept
    item.other_root, item.for_claude = at.other_root, not at.other_root
    item.digest = hashlib.sha256(content).hexdigest()
    item.text, item.unreadable = _decode(content)
    document = parse(item.text)
    item.body, item.frontmatter, item.problem = document.body, document.fields, document.problem
    item.description = at.description or document.string("description") or _first_line(document.body)
    item.when_to_use = document.string("when_to_use")
    item.described = bool(at.description or document.string("description") or item.when_to_use)
    if item.kind == ItemKind.AGENT:
        if name := document.string("name"):
            item.name = f"{item.name.rpartition(':')[0]}:{name}" if item.plugin else name
        if not item.plugin and not (name and document.string("description")):
            item.ignored = item.ignored or "An agent is loaded only if its frontmatter has a name and a description."
    return item


def _decode(content: bytes) -> tuple[str, str]:
    if len(content) > LARGEST:
        return content[:SHOWN].decode(errors="replace"), "The file is over 1 MB; only its start is shown."
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", "replace"), "The file is UTF-16, which Claude Code garbles. Save it as UTF-8."
    try:
        return content.decode(), ""
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        return content.decode(errors="replace"), f"Line {line} is not UTF-8, so Claude Code garbles it."


def _first_line(body: str) -> str:
    line = re.search(r"\S.*", body)
    return line[0].lstrip("#").strip()[:100] if line else ""
