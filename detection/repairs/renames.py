"""Files that still call a skill by a name that it no longer has."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import pairwise
from pathlib import Path

from detection.repairs.fixes import Fault, Fix
from detection.safety import BUNDLED
from ingest.folders import config_folder
from ingest.installed import Installed, ItemKind, find_installed
from ingest.installed.frontmatter import parse
from ingest.models import Call, Session
from ingest.vocabulary import Outcome, Tool

_NAME = r"[a-z][a-z0-9]*(?:[-_:][a-z0-9]+)*"
_AS_A_SKILL = re.compile(
    rf"(?<=`)/?(?P<a>{_NAME})(?=` (?:skill|command)\b)|(?<=\b[Tt]he )(?P<b>{_NAME})(?= skill\b)"
    rf"|(?:(?<=[Ss]kill `)|(?<=Skill\()|(?<=Skill\(\"))(?P<c>{_NAME})(?=[`\")])"
)
_AS_A_COMMAND = re.compile(rf"(?<![^\s`(\"'])/(?P<name>{_NAME})(?![\w/-]|\.\w)")
_ALIKE = 0.85
_SOON = 120_000  # Milliseconds within which a skill that works is taken for the one that a failed call meant.


@dataclass
class Names:
    """What the sessions show of the skills' names."""

    listings: list[set[str]] = field(default_factory=list)
    called: set[str] = field(default_factory=set)
    retried: dict[str, set[str]] = field(default_factory=dict)  # An unknown name, and those called next.


def names_seen(project: str) -> Names:
    sessions = Session.objects.listed().filter(**({"project__path": project} if project else {}))
    names = Names([set(each) for each in sessions.order_by().values_list("offered_skills", flat=True).distinct()])
    calls = Call.objects.filter(tool=Tool.SKILL, session__in=sessions).order_by("session_id", "at")
    rows = list(calls.only("session_id", "at", "target", "outcome"))
    names.called = {row.target for row in rows}
    for one, following in pairwise(rows):
        soon = one.session_id == following.session_id and following.at - one.at <= _SOON
        if soon and (one.outcome, following.outcome) == (Outcome.FAILED, Outcome.OK):
            names.retried.setdefault(one.target, set()).add(following.target)
    return names


def rename_fixes(files: Sequence[Installed], loaded: list[Installed], project: str) -> Iterator[Fix]:
    """`loaded` is what the client loads beside those files."""
    names: Names | None = None
    for file in files:
        renamed = {}
        for old, explicit in _calls_in(file).items():
            if old not in BUNDLED and not find_installed(loaded, old, project) and not _is_retired(old, project):
                names = names or names_seen(project)
                renamed[old] = _successor(old, explicit, [each for each in loaded if each is not file], names)
        if renamed := {old: new for old, new in renamed.items() if new and new not in file.skills}:
            why = " ".join(f"It calls {old}, which is now {new}." for old, new in renamed.items())
            yield Fix(Fault.RENAMED, file.name, why, file.path, file.text, _renamed(file.text, renamed))


def _is_retired(name: str, project: str) -> bool:
    roots = (config_folder(), *[Path(project, ".claude")] * bool(project))
    places = (f"skills/{name}", f"commands/{name.replace(':', '/')}.md")
    return any(os.path.lexists(root / "retired" / place) for root in roots for place in places)


def _calls_in(file: Installed) -> dict[str, bool]:
    """With whether it is surely a skill that is meant: `/login` may be a page."""
    explicit = [found[found.lastgroup or 0] for found in _AS_A_SKILL.finditer(file.body)]
    return dict.fromkeys(_AS_A_COMMAND.findall(file.body), False) | dict.fromkeys([*explicit, *file.skills], True)


def _successor(old: str, explicit: bool, loaded: list[Installed], names: Names) -> str:
    """The one skill that took its place. Two that the client once listed together are two skills."""
    rivals = {name for listing in names.listings if old in listing for name in listing}
    known = old in names.called or bool(rivals)
    present = {each.name for each in loaded if each.kind != ItemKind.AGENT}
    for found in (
        names.retried.get(old, set()) & present - rivals,
        {new for new in present - rivals if (known or explicit) and _parts(new) == _parts(old)},
        {new for new in present - rivals if _alike(old, new, known=known) and (known or explicit)},
    ):
        if found:
            return min(found) if len(found) == 1 else ""
    return ""


def _parts(name: str) -> list[str]:
    return re.split("[-_:]", name)


def _alike(old: str, new: str, *, known: bool) -> bool:
    """A word more is taken for a new name only if the sessions show the old one in use. A word less never is."""
    return (known and set(_parts(old)) < set(_parts(new))) or SequenceMatcher(None, old, new).ratio() >= _ALIKE


def _renamed(text: str, renamed: dict[str, str]) -> str:
    def called(found: re.Match[str]) -> str:
        old = found[found.lastgroup or 0]
        return found[0].removesuffix(old) + renamed.get(old, old)

    def listed(entry: re.Match[str]) -> str:
        return "".join(renamed.get(part, part) for part in re.split(r"([\s,\[\]'\"]+)", entry[0]))

    start = parse(text).body_start
    head = re.sub(r"(?m)^skills:.*(?:\n[ \t-].*)*", listed, text[:start])
    return head + _AS_A_COMMAND.sub(called, _AS_A_SKILL.sub(called, text[start:]))
