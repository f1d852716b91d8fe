"""Checking `config.yaml`, and changing values in it without disturbing the user's comments."""

import codecs
import json
import os
import re
import reprlib
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields
from difflib import get_close_matches
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

import pydantic
import yaml

from ingest.clients import CLIENTS
from ingest.config import Config, config_path, load_config, read_config
from ingest.errors import UserError
from ingest.folders import private_folder

_DEFAULTS = {field.name: field.default for field in fields(Config)}
_FOLDER_LISTS = ("sources", "exclude_projects")
_MAX_CHARACTERS = 100_000
_MAX_VALUES = 5_000
_MAX_VALUE = 4_096
_MAX_DEPTH = 10
_ADAPTER = pydantic.TypeAdapter(Config)


def parse_config(content: bytes, path: Path) -> Config:
    values = _values(_decode(content, path), path)
    try:
        return checked(values)
    except UserError as error:
        raise UserError(f"{path}: {error}") from error


def checked(values: Mapping[str, Any]) -> Config:
    """A key without a value means the default, and a lone folder is a list of one."""
    given = {key: _plausible(key, value) for key, value in values.items() if value is not None or key not in _DEFAULTS}
    try:
        config = _ADAPTER.validate_python(given)
    except pydantic.ValidationError as error:
        problem = error.errors()[0]
        kind = "a list of folders" if problem["loc"][0] in _FOLDER_LISTS else "a list"
        wanted = problem["msg"].removeprefix("Input ").replace("a valid tuple", kind).partition(", un")[0]
        raise UserError(f"{problem['loc'][0]} {wanted}, not {reprlib.repr(problem['input'])}.") from error
    for key in _FOLDER_LISTS:
        for folder in getattr(config, key):
            if not (folder.startswith("~") or PurePosixPath(folder).root or PureWindowsPath(folder).is_absolute()):
                raise UserError(f"{key} should hold whole paths, such as ~/work/shop, not {folder!r}.")
    for agent in config.disabled_agents:
        if agent not in CLIENTS:
            raise UserError(f"disabled_agents can hold {', '.join(CLIENTS)}, but not {reprlib.repr(agent)}.")
    return config


def _plausible(key: str, value: Any) -> Any:
    if key not in _DEFAULTS:
        guess = "".join(f"; did you mean {match}?" for match in get_close_matches(str(key), _DEFAULTS, n=1))
        raise UserError(f"{key} is not a setting{guess or '.'}")
    if isinstance(value, bool) and not isinstance(_DEFAULTS[key], bool):
        if value is False and _DEFAULTS[key] is None:
            return None  # `max_age_days: off`
        raise UserError(f"{key} cannot be {str(value).lower()}.")
    return [value] if isinstance(_DEFAULTS[key], tuple) and isinstance(value, str) else value


def _decode(content: bytes, path: Path) -> str:
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return content.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise UserError(f"{path} is not UTF-8 on line {line}; save it as UTF-8.") from error


def _entries(text: str) -> list[tuple[yaml.Node, yaml.Node]]:
    root = yaml.compose(text, yaml.SafeLoader)
    return list(root.value) if isinstance(root, yaml.MappingNode) else []


def _check_size(text: str, path: Path) -> None:
    """Before anything is built: nine lines of aliases can stand for a billion values."""
    if len(text) > _MAX_CHARACTERS:
        raise UserError(f"{path} has more than {_MAX_CHARACTERS:,} characters; shorten it.")
    count, sizes, opened = 0, dict[str | None, int](), list[tuple[str | None, int]]()
    for event in yaml.parse(text, yaml.SafeLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, count))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = count - start
        elif isinstance(event, yaml.ScalarEvent) and len(event.value) > _MAX_VALUE:
            raise UserError(f"{path} has a value of more than {_MAX_VALUE:,} characters; shorten it.")
        count += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else isinstance(event, yaml.NodeEvent)
        if count > _MAX_VALUES:
            raise UserError(f"{path} has more than {_MAX_VALUES:,} values, counting what its aliases stand for.")
        if len(opened) > _MAX_DEPTH:
            raise UserError(f"{path} is nested more than {_MAX_DEPTH} deep; settings are one `setting: value` each.")


def _values(text: str, path: Path) -> dict[str, Any]:
    try:
        _check_size(text, path)
        values, keys = yaml.safe_load(text), Counter(str(key.value) for key, _ in _entries(text))
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None) or str(error)
        place = f" on line {mark.line + 1}" if mark else ""
        hint = " It holds a no-break space; use ordinary ones." if "\xa0" in text else ""
        raise UserError(f"{path} is not valid YAML{place}: {problem.splitlines()[0]}.{hint}") from error
    if values is not None and not isinstance(values, dict):
        raise UserError(f"{path} should hold one `setting: value` on each line.")
    if repeated := [key for key in keys if keys[key] > 1]:
        raise UserError(f"{path}: {repeated[0]} is set twice; keep one.")
    return values or {}


def save_config(changes: Mapping[str, Any]) -> Config:
    """Write the values that differ from the present ones. Nothing is written unless all are valid."""
    path, content, present = config_path(), read_config(), load_config()
    text = _decode(content, path)
    wanted = checked({**_values(text, path), **changes})
    for key in changes:
        if getattr(wanted, key) != getattr(present, key):
            text = _with_value(text, key, getattr(wanted, key))
    with suppress(UserError):
        if parse_config(text.encode(), path) == wanted:
            if wanted != present:
                _replace(path, (codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b"") + text.encode())
            return wanted
    raise UserError(f"{path} is laid out in a way that cannot be changed safely; edit it by hand.")


def _with_value(text: str, key: str, value: Any) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    written = json.dumps(value, ensure_ascii=False)  # One line of JSON is YAML too.
    found = [(name, node) for name, node in _entries(text) if name.value == key]
    if not found:
        gap = newline if text and not text.endswith("\n") else ""
        lines = _items(value, "  ", newline) if value and isinstance(value, tuple) else f" {written}"
        return f"{text}{gap}{key}:{lines}{newline}"
    name, node = found[0]
    if isinstance(node, yaml.SequenceNode) and not node.flow_style:
        return _with_items(text, node, value, newline)
    start, end = node.start_mark.index, node.end_mark.index
    return f"{text[:start]}{' ' if start == name.end_mark.index + 1 else ''}{written}{text[end:]}"


def _with_items(text: str, node: yaml.SequenceNode, value: tuple[str, ...], newline: str) -> str:
    """Items that stay keep their lines, and so their comments."""
    last = node.value[-1].end_mark.index
    end = last + len(re.split(r"\r?\n", text[last:], maxsplit=1)[0])
    added = tuple(each for each in value if each not in [item.value for item in node.value])
    text = text[:end] + _items(added, " " * node.start_mark.column, newline) + text[end:]
    for item in reversed(node.value):
        if item.value not in value:
            start = text.rfind("\n", 0, item.start_mark.index) + 1
            text = text[:start] + text[item.end_mark.index :].partition("\n")[2]
    return text


def _items(folders: tuple[str, ...], indent: str, newline: str) -> str:
    return "".join(f"{newline}{indent}- {json.dumps(folder, ensure_ascii=False)}" for folder in folders)


def _replace(path: Path, content: bytes) -> None:
    private_folder()
    real = path.resolve()  # It may be a link into the user's dotfiles.
    draft = real.with_name(f".{real.name}.{os.getpid()}")
    draft.write_bytes(content)
    draft.chmod(real.stat().st_mode if real.exists() else 0o600)
    draft.replace(real)
