"""An edit of Claude's: whole lines of one of the project's files, and what takes their place."""

import re
from pathlib import Path
from typing import NamedTuple

from detection.asking.checks.quotations import negated_terms
from detection.asking.project_files import ProjectFiles, exact_text
from detection.models import Proposal
from ingest.installed.frontmatter import line_ending
from ingest.text.stances import contradicts, limits_in, stances_in
from ingest.text.terms import words_of

_FAMILIAR = 0.8  # Share of a shortened passage's terms that the longer one must have had.
_REMAINING = 0.35  # Share of each old line's terms that must remain.
_LITERAL = re.compile(r"`[^`\n]+`|https?://\S+")
_NUMBER = re.compile(r"\d+")


class Editable(NamedTuple):
    path: Path
    name: str
    home: str
    text: str

    @property
    def is_instructions(self) -> bool:
        return self.home == Proposal.Home.RULE


def editable_files(files: ProjectFiles) -> list[Editable]:
    """One project's evidence is no reason to change what all projects load."""
    own = [item for item in files.installed if item.project and item.writable]
    found = [Editable(item.path, item.name, item.kind, item.text) for item in own]
    for each in files.instructions:
        if files.holds(each.path) and (text := exact_text(each)) is not None:
            found.append(Editable(each.path, files.name_of(each.path), Proposal.Home.RULE, text))
    return found


def edited_text(text: str, old: str, new: str) -> str | None:
    """None unless the old lines stand in the text once. With none, the new ones go at the end."""
    ending = line_ending(text)
    added = ending.join(new.replace("\r\n", "\n").strip("\n").split("\n"))
    if not old:
        return text + ending * (not text.endswith("\n")) + added + ending
    lines = r"\r?\n".join(map(re.escape, old.removesuffix("\n").split("\n")))
    found = list(re.finditer(rf"(?m)(?:^|(?<=\A\ufeff)){lines}(?=\r?$)", text))
    return text[: found[0].start()] + added + text[found[0].end() :] if len(found) == 1 else None


def new_lines(text: str, old: str) -> str:
    known = set(old.splitlines())
    return "\n".join(line for line in text.splitlines() if line not in known)


def is_tightening(home: str, old: str, new: str) -> bool:
    """Whether it only says in fewer words what an instruction file says already, and so needs no evidence."""
    terms = words_of(new).keys()
    familiar = len(terms & words_of(old).keys()) >= _FAMILIAR * len(terms)
    no_new_literal = all(literal in old for literal in _LITERAL.findall(new))
    lines = (words_of(line).keys() for line in old.splitlines())
    no_line_lost = all(len(line & terms) >= _REMAINING * len(line) for line in lines)
    shorter = home == Proposal.Home.RULE and len(new.strip()) < len(old.strip())
    return shorter and familiar and no_new_literal and no_line_lost and _same_sense(old, new)


def _same_sense(old: str, new: str) -> bool:
    """The same words can say the opposite: what is forbidden, when, and how many must all stay as they were."""
    if contradicts(new, stances_in(old)) or limits_in(new) != limits_in(old):
        return False
    before, after = negated_terms(old), negated_terms(new)
    kept = _each_among(before, after) and _each_among(after, before)
    return kept and set(_NUMBER.findall(new)) <= set(_NUMBER.findall(old))


def _each_among(bans: list[set[str]], others: list[set[str]]) -> bool:
    return all(len(ban & set().union(*others)) >= _REMAINING * len(ban) for ban in bans)


def lost_literals(before: str, after: str) -> list[str]:
    """The commands, paths and links that an edit takes out of the file altogether."""
    return [literal for literal in dict.fromkeys(_LITERAL.findall(before)) if literal not in after]
