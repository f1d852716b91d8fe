"""A model's edit to a file that exists: which file, which lines, and whether the guardrails allow it."""

import os
from pathlib import Path
from typing import NamedTuple

from detection.asking.checks.drafts import safe_changes
from detection.asking.editing import Editable, editable_files, edited_text, is_tightening
from detection.asking.grounds import Grounds
from detection.asking.project_files import ProjectFiles
from detection.asking.reply import Item, Refusal, shown, without_bars
from detection.refinement.proposals import allowance_at
from detection.safety import Level, SafeDraft, inspect
from detection.safety.markdown import split_frontmatter
from detection.usefulness import counted
from ingest.config import Config
from ingest.excerpts import common_length
from ingest.installed.frontmatter import parse
from ingest.redaction import MASK

_FREE_KEYS = ("description", "when_to_use")


class CheckedEdit(NamedTuple):
    file: Editable
    draft: SafeDraft


def check_edit(item: Item, grounds: Grounds, files: ProjectFiles, config: Config, now: int) -> CheckedEdit:
    file = _file_of(item, files)
    grounds.old, new = _passages(item, file.text.replace("\r\n", "\n"))
    draft = safe_changes(grounds.old, new, grounds, rule=file.is_instructions)
    _check_result(file, grounds.old, draft)
    if len(grounds.turns) < config.refinement_corrections and not is_tightening(file.home, grounds.old, draft.text):
        raise Refusal(
            f"An edit that does more than shorten instructions needs {config.refinement_corrections} turns as "
            f"evidence, and it has {counted(len(grounds.turns), 'turn')}."
        )
    allowance = allowance_at(file.path, file.text, config)
    if cooldown := allowance.cooldown(now):
        raise Refusal(f"{file.name} was refined recently, and its {cooldown}.")
    if problem := allowance.measure(edited_text(file.text, grounds.old, draft.text) or "").problem:
        raise Refusal(problem)
    return CheckedEdit(file, draft)


def _check_result(file: Editable, old: str, draft: SafeDraft) -> None:
    after = edited_text(file.text, old, draft.text)
    if after is None:
        raise Refusal(f"The lines that it would replace are not in {file.name}, or are there more than once.")
    if draft.withheld:
        raise Refusal(f"It adds a command that {draft.withheld[0][1]}.")
    if after == file.text or not draft.text.strip():
        raise Refusal("It changes nothing." if after == file.text else "It only deletes lines.")
    if after.count(MASK) > file.text.count(MASK):
        raise Refusal("It would write over a secret that the model was not shown.")
    check_grants(file.text, after)


def check_grants(before: str, after: str) -> None:
    """Of the frontmatter, only the words that say when to load the file may change."""
    old, new = ({k: v for k, v in parse(text).fields.items() if k not in _FREE_KEYS} for text in (before, after))
    if old != new or (parse(after).problem and not parse(before).problem):
        raise Refusal("It changes the frontmatter beyond the description, which could grant something.")
    known = {(each.message, each.excerpt) for each in inspect(before)}
    for each in inspect(after):
        if each.level != Level.FLAG and (each.message, each.excerpt) not in known:
            raise Refusal(f"{each.message} {shown(each.excerpt)}")


def _file_of(item: Item, files: ProjectFiles) -> Editable:
    wanted = (item.file or item.name).strip()
    for file in editable_files(files):
        if wanted.lstrip("/") == file.name or Path(os.path.normpath(Path(files.root, wanted))) == file.path:
            return file
    raise Refusal(f"{shown(wanted)} is none of this project's instruction files, skills, commands or agents.")


def _passages(item: Item, text: str) -> tuple[str, str]:
    """Whole lines of the file, and what takes their place. With no `old`, the draft is the file or an addition."""
    draft = without_bars(item.draft.replace("\r\n", "\n"))
    if item.old.strip():
        old = without_bars(item.old.replace("\r\n", "\n"))
        if text.count(old := old.strip("\n")) != 1:
            return old + "\n", draft
        start = text.index(old)
        head, tail = text[text.rfind("\n", 0, start) + 1 : start], text[start + len(old) :].partition("\n")[0]
        return f"{head}{old}{tail}\n", head + draft.strip("\n") + tail
    before, after = text.splitlines(), draft.splitlines()
    if not split_frontmatter(draft)[0] and len(set(before) & set(after)) < len(set(before)) / 2:
        return "", draft
    return _difference(before, after)


def _difference(before: list[str], after: list[str]) -> tuple[str, str]:
    """From the first line that differs to the last, with as many around them as make the place unmistakable."""
    head = common_length(before, after)
    tail = common_length(before[head:][::-1], after[head:][::-1])
    while True:
        old = "".join(f"{line}\n" for line in before[head : len(before) - tail])
        if not (head or tail) or (old.strip() and "\n".join(["", *before, ""]).count(f"\n{old}") == 1):
            return old, "\n".join(after[head : len(after) - tail])
        head, tail = (head - 1, tail) if head else (head, tail - 1)
