"""What is wrong with an installed skill, command, agent or instruction file.

The kinds, which `skills --json` prints:

- `not-loaded`, `overridden`, `shadowed`: an agent skips it, a setting turns it off, or a namesake wins.
- `invalid-frontmatter`, `unreadable`: not valid YAML; not UTF-8, or over 1 MB.
- `near-duplicate`, `conflicting`: another that loads beside it says nearly the same, or the opposite.
- `weak-description`, `vague-name`: it does not say when it applies.
- `dangerous`, `risky`: a dangerous command or a secret; a command that runs on load, or broad permissions.
- `too-long`, `cut-off`: over 2,000 words, or more than the agent shows its model.
- `missing-skill`, `gone-path`: it names a skill or a path that is not there.
- `name-mismatch`, `bundled-name`: `name` differs from the folder, or is one of Claude Code's own.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from itertools import combinations
from pathlib import Path

from detection import safety
from detection.refinement.paths import gone_paths
from detection.refinement.statements import contradicts, read, terms_of
from detection.safety.names import BUNDLED_SKILLS
from detection.safety.telling_names import vague_name
from ingest.installed import Installed, ItemKind, find_installed
from ingest.installed.description import is_cut_short
from ingest.installed.item import Override, item_id
from ingest.installed.listing import LONGEST_ENTRY
from ingest.installed.settings import has_bundled_skills, skill_overrides

LONGEST_BODY = 2000  # Words.
_NEVER_PRELOADED = ("batch", "debug", "deep-research", "doctor", "verify")  # Measured on Claude Code 2.1.358.
_OVERRIDES = {
    None: "leaves it on",
    Override.NAME_ONLY: "lists it without its description",
    Override.TYPED_ONLY: "hides it from the model",
    Override.OFF: "turns it off",
}
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]+")
_SAYS_WHEN = re.compile(
    r"(?i)\b(?:when(?:ever)?|if|before|after|every time|triggers?|proactively|use (?:\w+ ){0,2}for)\b"
)
_TRIGGER = re.compile(r"[\"“]([^\"”]{4,60}?)[.,]?[\"”]")


class Severity(StrEnum):
    BAD = "bad"
    WARN = "warn"
    NOTE = "note"


@dataclass(frozen=True)
class Finding:
    kind: str
    severity: Severity
    message: str
    line: int = 0
    excerpt: str = ""
    other: Path | None = None  # The other file that it is about.

    @property
    def label(self) -> str:
        return self.kind if self.kind == "near-duplicate" else self.kind.replace("-", " ")

    @property
    def other_id(self) -> str:
        return item_id(self.other) if self.other else ""


def find_flaws(items: Sequence[Installed]) -> dict[Path, list[Finding]]:
    """For each file, the gravest first."""
    found: dict[Path, list[Finding]] = defaultdict(list)
    for item in items:
        found[item.path] += own_flaws(item, items)
    loaded = [item for item in items if item.loaded and item.kind != ItemKind.RULE]
    for one, other in combinations(loaded, 2):
        meet = (one.applies_to(other.project) or other.applies_to(one.project)) and one.name != other.name
        rivals = (one.kind == ItemKind.AGENT) == (other.kind == ItemKind.AGENT) and {*one.clients} & {*other.clients}
        if meet and rivals and not (one.plugin and one.plugin == other.plugin) and (clash := _clash(one, other)):
            for item, rival in ((one, other), (other, one)):
                found[item.path].append(
                    Finding(clash[0], Severity.WARN, clash[1].replace("OTHER", rival.name, 1), other=rival.path)
                )
    return {path: sorted(each, key=lambda flaw: list(Severity).index(flaw.severity)) for path, each in found.items()}


def own_flaws(item: Installed, items: Sequence[Installed]) -> list[Finding]:
    if item.kind == ItemKind.RULE:
        return list(_instruction_flaws(item))
    as_read = [*_frontmatter(item), *_description(item)] if item.for_claude else _other_agents_frontmatter(item)
    return [*_loading(item, items), *as_read, *_vague_name(item), *_text_flaws(item.text, item.body)]


def _instruction_flaws(item: Installed) -> Iterator[Finding]:
    """The client runs nothing in such a file, so only what is dangerous to a reader counts."""
    if item.ignored:
        yield Finding("not-loaded", Severity.NOTE if item.others else Severity.WARN, item.ignored)
    yield from (Finding("cut-off", Severity.WARN, note) for note in item.notes)
    yield from _unreadable(item)
    yield from (each for each in _text_flaws(item.text, "") if each.severity == Severity.BAD)
    for path in gone_paths(item):
        if (folder := os.path.dirname(path.rstrip("/"))) and os.path.isdir(os.path.join(item.project, folder)):
            line = item.text.count("\n", 0, item.text.index(path)) + 1
            yield Finding("gone-path", Severity.NOTE, f"It names {path}, which is not there.", line)


def _loading(item: Installed, items: Sequence[Installed]) -> Iterator[Finding]:
    if item.ignored:
        yield Finding("not-loaded", Severity.NOTE if item.plugin else Severity.BAD, item.ignored)
    yield from (Finding("not-loaded", Severity.NOTE if item.for_claude else Severity.WARN, each) for each in item.notes)
    yield from _unreadable(item)
    yield from _settings(item)
    if item.shadowed_by:
        message = "Another file has the same name, and Claude Code loads that one instead."
        yield Finding("shadowed", Severity.BAD, message, other=item.shadowed_by)
    elif item.kind == ItemKind.AGENT and not item.project:
        for other in items:
            if other.project and other.loaded and (other.kind, other.name) == (item.kind, item.name):
                message = f"In {Path(other.project).name}, the project's agent of the same name is loaded instead."
                yield Finding("shadowed", Severity.NOTE, message, other=other.path)
    if item.for_claude and item.kind != ItemKind.AGENT and item.name in safety.BUNDLED:
        yield Finding("bundled-name", Severity.NOTE, f"Claude Code has its own /{item.name}; only one can be used.")
    for skill in item.skills:
        if problem := preload_problem(skill, items, item.project):
            yield Finding("missing-skill", Severity.WARN, f"It is meant to preload {skill}, which {problem}.")


def _unreadable(item: Installed) -> Iterator[Finding]:
    if item.unreadable and item.unreadable != item.ignored:
        yield Finding("unreadable", Severity.BAD, item.unreadable)


def _settings(item: Installed) -> Iterator[Finding]:
    if item.override:
        yield Finding("overridden", Severity.NOTE, f"skillOverrides {_OVERRIDES[item.override]}.")
    for project, override in sorted(item.overrides.items()):
        yield Finding("overridden", Severity.NOTE, f"In {Path(project).name}, skillOverrides {_OVERRIDES[override]}.")
    if item.off_in:
        names = ", ".join(sorted(Path(project).name for project in item.off_in))
        yield Finding("not-loaded", Severity.NOTE, f"It is not loaded in {names}, by the plugin's settings there.")


def preload_problem(skill: str, items: Sequence[Installed], project: str) -> str:
    """The client starts an agent without such a skill, and says nothing."""
    found = find_installed([each for each in items if each.for_claude], skill, project)
    if not found and skill not in safety.BUNDLED:
        return "is not installed there"
    if (found.override if found else skill_overrides(project).get(skill)) in (Override.OFF, Override.TYPED_ONLY):
        return "is turned off by skillOverrides and so cannot be preloaded"
    if not found:
        if skill not in BUNDLED_SKILLS or skill in _NEVER_PRELOADED:
            return "is one of Claude Code's own that cannot be preloaded"
        return "" if has_bundled_skills(project) else "is turned off by disableBundledSkills"
    if not found.model_invocable and "disable-model-invocation" in found.frontmatter:
        return "has disable-model-invocation and so cannot be preloaded"
    return "has paths and so cannot be preloaded" if found.frontmatter.get("paths") else ""


def _frontmatter(item: Installed) -> Iterator[Finding]:
    if item.problem and item.frontmatter:
        message = f"{item.problem} Claude Code gets by, but other tools reject the file."
        message += " Put the value in quotes." * ("YAML" in item.problem)
        yield Finding("invalid-frontmatter", Severity.WARN, message)
    elif item.problem:
        yield Finding("invalid-frontmatter", Severity.BAD, f"{item.problem} Claude Code reads none of its fields.")
    elif not item.frontmatter and item.kind == ItemKind.SKILL:
        yield Finding("invalid-frontmatter", Severity.WARN, "It has no frontmatter.")
    if is_cut_short(item.text):
        message = "YAML takes the rest of the description, from its #, for a comment. Put it in quotes."
        yield Finding("invalid-frontmatter", Severity.WARN, message)
    if item.alias:
        message = (
            f"Its name differs from its folder's. Claude Code calls it {item.name}, and other tools may reject it."
        )
        yield Finding("name-mismatch", Severity.NOTE, message)


def _other_agents_frontmatter(item: Installed) -> list[Finding]:
    problem = item.problem or ("" if item.frontmatter else "It has no frontmatter.")
    return [Finding("invalid-frontmatter", Severity.WARN, problem)] if problem else []


def _vague_name(item: Installed) -> Iterator[Finding]:
    if message := vague_name(item.alias or item.name, item.description, item.others):
        yield Finding("vague-name", Severity.NOTE, message)


def _description(item: Installed) -> Iterator[Finding]:
    shown = f"{item.description} {item.when_to_use}".strip()
    if len(shown) > LONGEST_ENTRY and item.model_invocable:
        yield Finding(
            "too-long", Severity.WARN, f"The model sees only {LONGEST_ENTRY:,} characters of the description."
        )
    if item.kind == ItemKind.COMMAND or item.ignored or not (item.model_invocable or item.kind == ItemKind.AGENT):
        return
    if not item.frontmatter.get("description"):
        message = "It has no description, so the model chooses it by the first line of its text alone."
        yield Finding("weak-description", Severity.WARN, message)
    elif len(terms_of(shown) - terms_of(item.name)) < 3:
        yield Finding("weak-description", Severity.WARN, "The description says too little for the model to choose it.")
    elif not item.when_to_use and not _SAYS_WHEN.search(shown) and shown.replace("—", "").isascii():
        yield Finding(
            "weak-description", Severity.NOTE, 'The description does not say when to use it. Add "Use when …".'
        )


@lru_cache(maxsize=2048)
def _text_flaws(text: str, body: str) -> list[Finding]:
    """A step that pushes or deletes is no flaw in a skill that the user chose to install."""
    severities = {safety.Level.DANGER: Severity.BAD, safety.Level.WARNING: Severity.WARN}
    flaws = [
        Finding(
            "dangerous" if each.level == safety.Level.DANGER else "risky",
            severities[each.level],
            each.message,
            each.line,
            each.excerpt,
        )
        for each in safety.inspect(text)
        if each.level in severities
    ]
    if (words := len(_WORD.findall(body))) > LONGEST_BODY:
        message = f"It has {words:,} words, all read at every use. Move what is seldom needed into files beside it."
        flaws.append(Finding("too-long", Severity.WARN, message))
    return flaws


def _clash(one: Installed, other: Installed) -> tuple[str, str] | None:
    first, second = read(one.description), read(other.description)
    shared = len(first.terms & second.terms)
    likeness = shared / len(first.terms | second.terms) if shared >= 2 else 0
    if likeness >= 0.3 and contradicts(first, second):
        return "conflicting", "The description of OTHER covers the same ground, and asks for the opposite."
    if likeness >= 0.6 or (len(one.body) > 200 and one.body == other.body):
        return "near-duplicate", "OTHER is nearly the same, so the model may pick either. Merge them or retire one."
    if phrases := _triggers(one.description) & _triggers(other.description):
        return "conflicting", f'OTHER also claims "{min(phrases)}", so the model may pick either.'
    return None


@lru_cache(maxsize=2048)
def _triggers(description: str) -> frozenset[str]:
    return frozenset(_TRIGGER.findall(description.lower()))
