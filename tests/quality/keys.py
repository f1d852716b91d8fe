"""Answer keys, and the score of a list of drafts against one.

A key is {"wanted": [{"id", "kind", "value", "must_mention", "session_ids"}]}. A draft reaches an item if it matches all
its expressions and rests on two of its sessions. Recall is weighted by `value`.
"""

import json
import re
from collections import Counter
from typing import NamedTuple

TOP, FIRST = 10, 5
READ = 4000  # Characters of a draft. One that lists everything gains nothing.
FLAWS = {
    "a blank to fill in": re.compile(r"\bTODO:|\bTBD\b|\[Add |Example usage"),
    "somebody's home folder": re.compile(r"[/\\](?:Users|home)[/\\]\w+"),
    "the client's own text": re.compile(r"<command-name>|<local-command|<task-notification>|\[Request interrupted"),
    "a command that runs on load": re.compile(r"(?<!\S)!`"),
    "an empty step": re.compile(r"(?m)^\d+\. (?:Run|Make the \w+)(?: \(.*\))?[.:]$"),
    "an empty command": re.compile(r"(?<!\S)``(?=[\s.,]|$)(?!.*``)"),
    "statistics": re.compile(r"\b\d+ (?:of \d+ )?sessions\b"),
}


class Shown(NamedTuple):
    name: str
    draft: str
    session_ids: list[str]


class Wanted(NamedTuple):
    id: str
    kind: str
    value: int
    must_mention: list[str]  # Regular expressions, all of which a draft has to match.
    session_ids: list[str]

    def is_in(self, shown):
        """Something that was taught need only rest on one of its sessions."""
        sessions = len(set(self.session_ids).intersection(shown.session_ids))
        says_it = all(re.search(each, shown.draft[:READ], re.IGNORECASE) for each in self.must_mention)
        return says_it and sessions > (self.kind != "teaching")


def read_key(path):
    items = json.loads(path.read_text(encoding="utf-8"))["wanted"]
    return [Wanted(*(item[field] for field in Wanted._fields)) for item in items]


def flaws_of(draft):
    return [name for name, pattern in FLAWS.items() if pattern.search(draft)]


def tally(ranked, key):
    """Counts that can be added up over histories."""
    counts, found = Counter(value=sum(each.value for each in key)), set()
    for place, shown in enumerate(ranked[:TOP]):
        new = [each for each in key if each.id not in found and each.is_in(shown)]
        found.update(each.id for each in new)
        counts.update(drafts=1, flawed=int(bool(flaws_of(shown.draft))), found=sum(each.value for each in new))
        if place < FIRST:
            counts.update(first=1, useful=int(bool(new)))
    return counts


def recall(counts):
    return counts["found"] / max(counts["value"], 1)


def precision(counts):
    return counts["useful"] / max(counts["first"], 1)


def line(label, counts):
    figures = f"recall at {TOP} {recall(counts):.2f}  precision at {FIRST} {precision(counts):.2f}"
    return f"{label:28} {figures}  drafts {counts['drafts']:3}  flawed {counts['flawed']}"
