"""The commands in a skill's lines, and changing them in place."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from detection.refinement.deeds import Rewrite, step_name
from detection.refinement.outline import Edit, Outline, apply_edits, outline_of, substitutions, warns
from detection.refinement.statements import parts_of
from ingest.steps.alternatives import is_another_job, survives

_SPAN = re.compile(r"`([^`]+)`")
_COMMAND = re.compile(r"""(?:\$ )?(?P<command>[\w./](?:"[^"]*"|'[^']*'|<[\w -]+>|(?!&&| [&#\\|]| \d?>)[^;|\r\n])*)""")


class Mention(NamedTuple):
    line: int
    start: int
    text: str
    step: str


def mentions_in(outline: Outline) -> Iterator[Mention]:
    """Without those that the skill warns against."""
    for index, line in outline.body():
        spans = [(0, len(line))] if index in outline.code else [found.span(1) for found in _SPAN.finditer(line)]
        for start, end in spans:
            if line.lstrip().startswith(("#", "```", "~~~")) or warns(line[:start]):
                continue
            for found in _COMMAND.finditer(line, start, end):
                if re.search(r"(?:^|[`;|&])\s*$", line[: found.start()]):
                    text = found["command"].rstrip()
                    yield Mention(index, found.start("command"), text, step_name(text))


def steps_in(outline: Outline) -> dict[str, set[str]]:
    """The words that go with each step."""
    found: dict[str, set[str]] = defaultdict(set)
    for mention in mentions_in(outline):
        if " " in mention.text:
            found[mention.step].update(mention.text.split())
    return dict(found)


class Scope(NamedTuple):
    """What the corrections show of where a change belongs."""

    prose: frozenset[str] = frozenset()  # Prose changes only where it has one of these terms.
    spoken: frozenset[str] = frozenset()  # The terms that several corrections have.
    ran: frozenset[str] = frozenset()  # The steps that were corrected.
    then: frozenset[str] = frozenset()  # The commands that were run in answer.


def rewritten(outline: Outline, rewrites: Sequence[Rewrite], scope: Scope) -> list[Edit]:
    """Each rewrite works on what the earlier ones left."""
    changed = outline
    for rewrite in rewrites:
        edits = _replacements(changed, rewrite, scope) if rewrite.old and rewrite.new else _edits(changed, rewrite)
        changed = outline_of(apply_edits("".join(changed.lines), edits))
    pairs = enumerate(zip(outline.lines, changed.lines, strict=True))
    return [outline.replace(index, new) for index, (old, new) in pairs if old != new]


def _replacements(outline: Outline, rewrite: Rewrite, scope: Scope) -> list[Edit]:
    """A line is left as it is unless each of its commands that has the word can take the change."""
    wrong, right = " ".join(rewrite.old), " ".join(rewrite.new)
    word = re.compile(rf"(?<!\S){re.escape(wrong)}(?!\S)")
    having = [each for each in mentions_in(outline) if " " in each.text and word.search(each.text)]
    fitting = _meant(having, scope) if wrong.startswith("-") else [e for e in having if _fits(e, rewrite, scope)]
    unfit = {each.line for each in having if each not in fitting}
    # In prose, `test` is no `nextest run`.
    is_a_task = rewrite.after and wrong.isalpha() and not (right.isalpha() and right.islower())
    edits = substitutions(outline, wrong, right, set() if is_a_task else set(scope.prose))
    if rewrite.after and wrong.isalpha():
        exact = {edit.start for edit in edits if edit.start in outline.code or edit.old.startswith("#")}
        unfit |= {index for index in exact if rewrite.after not in outline.lines[index]}
    return [edit for edit in edits if edit.start not in unfit]


def _meant(commands: list[Mention], scope: Scope) -> list[Mention]:
    """A flag means something else to another command, and may be right for the same one elsewhere."""
    ran = [each for each in commands if each.step in scope.ran] or commands
    terms = {each: parts_of(each.text) & scope.spoken for each in ran}
    chosen = [each for each in ran if not any(terms[each] < other for other in terms.values())]
    return chosen if len({each.step for each in chosen}) == 1 or scope.ran >= {each.step for each in chosen} else []


def _fits(command: Mention, rewrite: Rewrite, scope: Scope) -> bool:
    """A word after the program is replaced only for that program, or for one that was then run with it too.

    `make check` is not `cargo check`.
    """
    wrong = " ".join(rewrite.old)
    if rewrite.after:
        same_program = command.step.partition(" ")[0] == rewrite.step.partition(" ")[0]
        setting = f" {rewrite.after} {' '.join(rewrite.new)} "
        followed = any(step_name(each) == command.step and setting in f"{each} " for each in scope.then)
        return (same_program or followed) and (not wrong.isalpha() or f"{rewrite.after} {wrong}" in command.text)
    if rewrite.old[1:]:
        return not (rewrite.followed and command.text.endswith(wrong))
    proven = {word for each in scope.then for word in each.split()}
    if not command.text.startswith(f"{wrong} "):
        return True
    task = command.text.split()[1]
    if rewrite.new[1:] and task.isalpha() and parts_of(" ".join(rewrite.new)) != parts_of(wrong):
        return task in proven or command.step == rewrite.step  # `npx expo` has no `test`.
    return survives(command.text, rewrite.new[0], proven)


def _edits(outline: Outline, rewrite: Rewrite) -> list[Edit]:
    lines: dict[int, str] = {}
    same = [each for each in mentions_in(outline) if f"{each.step} ".startswith(f"{rewrite.step} ")]
    exact = [each for each in same if each.step == rewrite.step and rewrite.followed]
    for each in reversed([each for each in same if rewrite.after in each.text.split()] or exact or same):
        line = lines.get(each.line, outline.lines[each.line])
        if each.line in outline.code or " " in each.text or "/" in each.text:
            lines[each.line] = line[: each.start] + changed(each.text, rewrite) + line[each.start + len(each.text) :]
    return [outline.replace(index, line) for index, line in lines.items()]


def changed(command: str, rewrite: Rewrite) -> str:
    """With words taken out or put in."""
    if rewrite.old and is_another_job(command):
        return command
    if rewrite.old:
        return re.sub(rf" {re.escape(' '.join(rewrite.old))}(?!\S)", "", command)
    if rewrite.ending:
        return re.sub(rf"(?<= {re.escape(rewrite.after)} )\S+", lambda value: value[0] + rewrite.new[0], command)
    words, new = command.split(" "), " ".join(rewrite.new)
    if rewrite.new[0].partition("=")[0] in (word.partition("=")[0] for word in words):
        return command
    if not rewrite.after:
        return f"{new} {command}"
    end = next((at for at, word in enumerate(words) if word in ("--", "<")), len(words))
    at = words.index(rewrite.after) + 1 if rewrite.after in words and rewrite.followed else end
    return " ".join([*words[:at], new, *words[at:]])
