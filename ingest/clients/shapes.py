"""Noticing that a log is in a newer shape, when some of its records can still be read."""

from enum import StrEnum

from msgspec import Struct

from ingest.clients.logs import UnknownShape

_ENOUGH_DOUBTS = 3
_ENOUGH_IN_A_ROW = 8  # More than the notes that an agent adds after a turn.


class Content(StrEnum):
    """What a session is not worth storing without."""

    PROMPTS = "prompts"
    REPLIES = "replies"
    CALLS = "calls"


class Shape(Struct, omit_defaults=True):
    """Agents keep adding kinds of record, so an unknown one matters only while some content has never been found."""

    seen: list[Content] = []
    doubts: dict[Content, int] = {}
    unknown_since: int = 0  # Records since any content was found.

    @property
    def has_changed(self) -> bool:
        """The session was resumed by a newer release, whose part cannot be read."""
        return self.unknown_since >= _ENOUGH_IN_A_ROW

    def found(self, content: Content) -> None:
        self.unknown_since = 0
        if content not in self.seen:
            self.seen.append(content)

    def unknown_record(self) -> None:
        """It may be either side of the conversation under a new name."""
        self.unknown_since += 1
        for content in (Content.PROMPTS, Content.REPLIES):
            self.doubts[content] = min(self.doubts.get(content, 0) + 1, _ENOUGH_DOUBTS)

    def missed(self, content: Content) -> None:
        """Another record shows that it should have been there."""
        self.doubts[content] = _ENOUGH_DOUBTS

    def require_known(self) -> None:
        if any(count >= _ENOUGH_DOUBTS and content not in self.seen for content, count in self.doubts.items()):
            raise UnknownShape
