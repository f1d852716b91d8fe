"""Repairs of skills, commands and agents that the client skips or misreads."""

import os
import re
import stat
from pathlib import Path

from detection.repairs.fixes import Fault, Fix
from detection.repairs.frontmatter import mended, stray_keys
from detection.safety import slug
from ingest.errors import UserError
from ingest.installed import Installed, ItemKind
from ingest.installed.description import is_cut_short
from ingest.installed.frontmatter import parse, set_field
from ingest.installed.locations import SKILL_FILE
from ingest.text.sentences import sentences

_DESCRIBES_AN_AGENT = re.compile(
    r"(?im)^(?:you(?:'re| are)|your (?:role|job|task)|act as|(?:use )?this (?:sub)?agent)\b"
    r"|\A\s*# (?:(?:sub)?agent: .*|.*\b(?:(?:sub)?agent|expert|specialist|engineer|architect|reviewer|analyst))\s*$"
    r"|^(?:#+ |\*\*)(?:agent |your |core )?(?:role|persona|identity|expertise)(?::?\*\*|:|\s*$)"
)
_LABEL = re.compile(r"(?im)^\*\*(?:role|purpose|description|mission)(?::\*\*|\*\*:) *")
_SAYS_WHEN = re.compile(r"(?i)\buse (?:this \w+ )?(?:when|for|after|before|to)\b")
_NOT_PROSE = re.compile(r"[#<|!\[`*+-]|\d+[.)]")
_PARKED = re.compile(r"(?i)[._]|(?:archived?|disabled|old|deprecated|unused|drafts?|templates?|backups?|readme)$")
_LONGEST = 300  # Characters of a description that is taken from the text.
_MOST_FILES = 20


def loading_fix(item: Installed, items: list[Installed]) -> Fix | None:
    if not item.writable or (item.ignored and _is_parked(item)):
        return None
    if item.kind == ItemKind.SKILL and item.ignored:
        return _moved(item)
    broken = bool(item.problem) or is_cut_short(item.text)
    text = mended(item.text) if broken else item.text
    try:
        after = _completed(item, text) if text else ""
    except UserError:
        return None
    if after in ("", item.text):
        return None
    if item.ignored:
        name = parse(after).string("name")
        taken = any(
            each.loaded and (each.kind, each.name, each.project) == (item.kind, name, item.project) for each in items
        )
        return None if taken else Fix(Fault.AGENT, name, item.problem or item.ignored, item.path, item.text, after)
    why = item.problem or ("Its description is cut at a #." if broken else "It has no description to be chosen by.")
    harmless = bool(item.problem and item.frontmatter) and "---" not in item.problem
    return Fix(Fault.FRONTMATTER, item.name, why, item.path, item.text, after, harmless=harmless)


def _is_parked(item: Installed) -> bool:
    """Its owner keeps it from loading, or it is a pattern for others."""
    inside = item.path.relative_to(item.boundary).with_suffix("").parts
    return any(_PARKED.match(part) for part in inside[1 + bool(item.project) :])


def _completed(item: Installed, text: str) -> str:
    """With the name and the description that it lacks. A document that lies among the agents is left alone."""
    document = parse(text)
    is_document = item.kind == ItemKind.AGENT and not document.fields and not _DESCRIBES_AN_AGENT.search(text)
    description = document.string("description") or _own_description(document.body)
    if item.kind == ItemKind.COMMAND or is_document or not description or stray_keys(text):
        return "" if item.ignored else text
    if not document.string("name") and (item.kind == ItemKind.AGENT or not document.fields):
        text = set_field(text, "name", slug(item.name.rpartition(":")[2]))
    return text if document.string("description") else set_field(text, "description", description)


def _own_description(body: str) -> str:
    """The sentence that opens the text, and one that says when to use it."""
    opening = _LABEL.sub("\n", body.partition("```")[0])
    paragraphs = (" ".join(each.split()) for each in re.split(r"\n\s*\n|(?m:^#.*$|^(?=\*\*.{1,30}:))", opening))
    prose = [each for each in paragraphs if each and not _NOT_PROSE.match(each)][:3]
    found = [sentence for each in prose for sentence in sentences(each) if not sentence.endswith(":")]
    chosen = list(dict.fromkeys([*found[:1], *list(filter(_SAYS_WHEN.search, found))[:1]]))
    description = re.sub(r"^You(?:'re| are) (\w)", lambda start: start[1].upper(), " ".join(chosen).replace("**", ""))
    return description if len(description) <= _LONGEST and not re.search(r"\[[A-Z_ ]+\]|{{", description) else ""


def _moved(item: Installed) -> Fix | None:
    """A loose file without a description is taken for a note, and stays."""
    skills = item.root / "skills"
    destination, loose = skills / item.name / SKILL_FILE, item.path.parent == skills
    if os.path.lexists(destination if destination.parent == item.path.parent else destination.parent):
        return None
    if item.name.lower() == "skill" or (loose and not item.frontmatter.get("description")):
        return None
    stays = loose or destination.parent == item.path.parent
    beside = () if stays else tuple(sorted(each for each in item.path.parent.rglob("*") if each != item.path))
    linked = any(each.is_symlink() for each in (*beside, item.path, *([] if stays else item.path.parents[:2])))
    if linked or len(beside) > _MOST_FILES:
        return None
    files = tuple(filter(Path.is_file, beside))
    # Their content passes through the journal, and a new file is readable by all.
    if any(each.name.startswith(".env") or not each.stat().st_mode & stat.S_IRGRP for each in files):
        return None
    old_place = item.path.relative_to(skills.parent) if loose else item.path.parent.relative_to(skills.parent)
    if destination.parent != item.path.parent and re.search(rf"\.\./|{re.escape(old_place.as_posix())}", item.body):
        return None
    return Fix(Fault.MISPLACED, item.name, item.ignored, item.path, item.text, item.text, destination, files)
