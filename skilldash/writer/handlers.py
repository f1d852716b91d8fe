"""Taking one change to the hooks out of settings that have been edited or reformatted since."""

from pathlib import Path
from typing import Any, NamedTuple

from ingest.guards.entries import registered
from ingest.hooks.json_text import Location, encoded_like, remove, value_at
from ingest.hooks.registration import Handler, Settings, handlers, hooked_events, parse_settings, with_group


class _Entry(NamedTuple):
    """A hook, wherever it stands in its event's list."""

    event: str
    group: dict[str, Any]  # Without its hooks.
    handler: Handler

    @property
    def purpose(self) -> object:
        """What stays the same when its timeout, its condition or the path in its command is edited."""
        alone = {"hooks": {self.event: [{"hooks": [self.handler]}]}}
        return self.event, list(registered(alone)) or hooked_events(alone) or self.handler.get("command")


def revert_handlers(before: bytes | None, after: bytes, current: bytes, path: Path) -> tuple[bytes | None, bool]:
    """The settings without the change, and whether an entry of it stays because it has been edited."""
    old, new = parse_settings(before or b"", path), parse_settings(after, path)
    added, removed = _beyond(new, old), _beyond(old, new)
    purposes = [entry.purpose for entry in added]
    altered = [
        entry.purpose
        for entry in _beyond(parse_settings(current, path), old)
        if entry not in added and entry.purpose in [*purposes, *(each.purpose for each in removed)]
    ]
    content = current
    for entry in added:
        if entry.purpose not in altered:
            content = _without(content, entry, old, path)
    present = list(_entries(parse_settings(content, path)).values())
    lacking = [entry for entry in removed if entry not in present and entry.purpose not in altered]
    while lacking:
        event, group, _ = lacking[0]
        together = [entry for entry in lacking if entry[:2] == (event, group)]
        content = with_group(content, event, {**group, "hooks": [entry.handler for entry in together]})
        lacking = [entry for entry in lacking if entry not in together]
    return None if before is None and not parse_settings(content, path) else content, bool(altered)


def _entries(settings: Settings) -> dict[Location, _Entry]:
    def group(place: Location) -> dict[str, Any]:
        return {key: value for key, value in value_at(settings, place[:3]).items() if key != "hooks"}

    return {place: _Entry(str(place[1]), group(place), handler) for place, handler in handlers(settings).items()}


def _beyond(settings: Settings, others: Settings) -> list[_Entry]:
    entries = list(_entries(settings).values())
    for entry in _entries(others).values():
        if entry in entries:
            entries.remove(entry)
    return entries


def _without(content: bytes, entry: _Entry, old: Settings, path: Path) -> bytes:
    """A list or an object that it leaves empty goes too, unless the user had it before."""
    settings = parse_settings(content, path)
    places = [place for place, each in _entries(settings).items() if each == entry]
    if len(places) <= list(_entries(old).values()).count(entry):
        return content
    place = places[-1]
    if len(value_at(settings, place[:-1])) == 1:
        place = place[:3]
        while len(place) > 1 and len(value_at(settings, place[:-1])) == 1 and not _has(old, place[:-1]):
            place = place[:-1]
    return encoded_like(content, remove(content.decode("utf-8-sig"), place))


def _has(settings: Settings, place: Location) -> bool:
    return "hooks" in settings and (len(place) == 1 or place[1] in settings["hooks"])
