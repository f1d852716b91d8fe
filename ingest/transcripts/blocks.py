"""The tagged blocks that the client, or an editor, puts into a message."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ingest.batch import record_key

PASTE = "pasted_content"
_TAG = re.compile(r"<(/?)([A-Za-z][\w:.-]{0,60}+)(\s[^<>]{0,2000}+)?>")
# These come several to a message, with the user's words between them.
_REPEATED = (PASTE, "system-reminder")


class Tag(NamedTuple):
    start: int
    end: int
    closes: bool
    name: str
    attributes: str

    @property
    def key(self) -> str:
        """A paste's closing tag repeats its id, which the pasted text cannot know."""
        return f"{self.name} {self.attributes}" if self.name == PASTE else self.name


class Block(NamedTuple):
    opening: Tag
    closing: Tag | None


def blocks(text: str) -> Iterator[Block]:
    """One for every opening tag, in order.

    What a block wraps was written by others, and can hold the closing tag. So it runs to the last one.
    """
    tags = [Tag(*tag.span(), bool(tag[1]), tag[2], (tag[3] or "").strip()) for tag in _TAG.finditer(text)]
    alike = defaultdict(list)
    for tag in tags:
        alike[tag.key].append(tag)
    ends = {key: _ends(each) for key, each in alike.items()}
    for tag in tags:
        if not tag.closes:
            closings = ends[tag.key]
            index = bisect(closings, tag)
            yield Block(tag, closings[index] if index < len(closings) else None)


def _ends(tags: list[Tag]) -> list[Tag]:
    """Of the tags of one name, those at which a block can end."""
    if tags[0].name not in _REPEATED:
        return [tag for tag in tags if tag.closes][-1:]
    ends, depth = [], 0
    for tag, following in zip(tags, [*tags[1:], None], strict=True):
        depth = max(0, depth - 1) if tag.closes else depth + 1
        if tag.closes and (following is None or not (depth or following.closes)):
            ends.append(tag)
    return ends


def as_paste(text: str) -> str:
    """Under an id that the text cannot hold."""
    mark = f'{PASTE} id="{record_key(text) % 2**63:x}"'
    return f"<{mark}>\n{text}\n</{mark}>"
