"""A project's folder or the user's own level, as an agent's `Setup` looks at it."""

import json
import os
import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from ingest.installed.files import Stamp, read_start, stamp
from ingest.installed.instructions import follow_imports, read_instruction_file
from ingest.installed.surroundings import checkout_of

_MOST_FILES = 200
_NOT_JSON = re.compile(r'("(?:[^"\\\n]|\\.)*")|//[^\n]*|/\*.*?(?:\*/|\Z)|,(?=\s*[]}])', re.DOTALL)


@dataclass(frozen=True)
class Site:
    project: str = ""  # Empty for the user's level.
    filled: frozenset[str] = frozenset()  # The real paths of files that are taken to have text, as after a change.

    def filling(self, paths: Iterable[Path]) -> "Site":
        return Site(self.project, self.filled.union(map(os.path.realpath, paths)))

    @property
    def folder(self) -> Path:
        return Path(self.project)

    @cached_property
    def folders(self) -> list[Path]:
        """From the top of its repository down to it."""
        if not self.project:
            return []
        top = checkout_of(self.folder) or self.folder
        return [each for each in (*reversed(self.folder.parents), self.folder) if each.is_relative_to(top)]

    @property
    def is_in_git(self) -> bool:
        return checkout_of(self.folder) is not None

    def is_filled(self, path: Path) -> bool:
        return bool(self.filled) and os.path.realpath(path) in self.filled

    def has(self, path: Path) -> bool:
        return os.path.isfile(path) or self.is_filled(path)

    def has_text(self, path: Path) -> bool:
        return self.is_filled(path) or bool(read_instruction_file(path).text.strip())

    def existing(self, paths: Iterable[Path]) -> list[Path]:
        return list(filter(self.has, paths))

    def with_imports(self, paths: list[Path], inside: Path) -> list[Path]:
        """And the files in that folder which they name after an `@`."""
        return follow_imports(paths, lambda path: path.is_relative_to(inside))

    def setting(self, files: list[Path], *keys: str) -> Any:
        """From the last of these TOML or JSON files that has it. A broken file has none."""
        for file in reversed(files):
            value = _read_settings(file, state) if (state := stamp(file)) else None
            for key in keys:
                value = value.get(key) if isinstance(value, dict) else None
            if value is not None:
                return value
        return None

    def names(self, files: list[Path], *keys: str) -> list[str]:
        """A setting that holds one file's name, or a list of them."""
        value = self.setting(files, *keys)
        names = value[:_MOST_FILES] if isinstance(value, list) else [value]
        return [each for each in names if isinstance(each, str) and each.strip(". ") and each.isprintable()]


@lru_cache(maxsize=256)
def _read_settings(path: Path, state: Stamp) -> Any:
    """The agents allow comments and trailing commas in their JSON."""
    try:
        text = read_start(path).decode("utf-8-sig")
        if path.suffix == ".toml":
            return tomllib.loads(text)
        return json.loads(_NOT_JSON.sub(r"\1", _NOT_JSON.sub(r"\1", text)))
    except (OSError, ValueError, RecursionError):
        return None
