"""What the agent did about a correction: commands that it ran otherwise, ran again, or ran for the first time."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import combinations, dropwhile, pairwise
from posixpath import dirname
from typing import NamedTuple

from detection.evidence.placeholders import tokens_of
from detection.refinement.swaps import seen_swap
from ingest.steps.alternatives import do_one_job, is_another_job, mends
from ingest.steps.programs import TOOLCHAINS, command_name, is_look
from ingest.steps.purposes import purpose_of
from ingest.text.lexicon import ORDERS

Words = tuple[str, ...]

_SUBSTITUTION = re.compile(r"s/\^?([\w :.-]+)/([\w :.-]+)/")
FILE_NAME = re.compile(r"[\w/-]+\.[a-z]{2,4}\b")
_RESTORED = re.compile(r"git (?:restore|checkout(?: \S+)? --)(?: -\S+)* (.+)|^rm ([^-].*)")
_BRANCHES_OFF = re.compile(r"git (?:switch -c|checkout -b) .* origin/\S+$")
_TASK = re.compile("[a-z]{3,}")
_OF_AMENDING = ("--amend", "--no-edit", "-m", "-a", "-am", "-F", "--all", "--message", "--no-verify", "-q")
_AT_ONCE = 2  # New commands that are taken for the answer to a correction. The rest is the work going on.
_ANYWAY = ("stage", "commit", "push", "test", "build", "typecheck", "check")  # What follows any change.


class Rewrite(NamedTuple):
    """One difference between a command and the form in which it was run next."""

    old: Words
    new: Words
    step: str = ""  # The name of the command as it was. Empty if the difference holds for any.
    after: str = ""  # The word before it. Empty at the start.
    followed: bool = False  # By further words: `npm install` becomes `pnpm add` only with a package.
    ending: bool = False  # `new` is a mark that ends the value of the flag `after`, as in `--select orders+`.


@dataclass
class Deed:
    rewrites: list[Rewrite] = field(default_factory=list)
    added: list[str] = field(default_factory=list)
    redone: list[str] = field(default_factory=list)  # After something was added.
    mended: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # The skill's own, where a like one was run without it.
    varied: list[str] = field(default_factory=list)  # The commands that the rewrites come from.
    overtaken: set[tuple[str, str]] = field(default_factory=set)  # A step, and a later one that it was redone after.
    rivals: list[Rewrite] = field(default_factory=list)  # Another job by one word: in place of the old, or beside it?

    @property
    def changes(self) -> set[str]:
        """Two corrections that share one had a command changed in the same way."""
        rewrites = (each for each in self.rewrites if not is_look(each.step))
        changed = {" ".join(each.new[:1]).partition("=")[0] or f"no {each.old[0]}" for each in rewrites}
        return changed | {f"no {each}" for each in self.skipped}

    @property
    def repairs(self) -> set[str]:
        """With their flags, which tell what was put right. Git's own repairs are the same for any fault."""
        flagged = ((step_name(each), re.findall(r" --[\w-]+", each)) for each in self.mended)
        return {step + "".join(flags) for step, flags in flagged if flags and not step.startswith("git ")}

    @property
    def restored(self) -> list[str]:
        return [path for each in self.mended for found in _RESTORED.findall(each) for path in "".join(found).split()]

    @property
    def remedies(self) -> set[str]:
        """The new steps, and the files that were put right."""
        added = (step_name(each) for each in self.added[:_AT_ONCE])
        things = {word for each in self.mended for word in tokens_of(each)[1:] if re.search(r"[\w*][./][\w*]", word)}
        return things | {each for each in added if not follows_anyway(each)}


def step_name(command: str) -> str:
    """A program that is not known may name a thing and then what is done with it: `kicad-cli pcb drc`."""
    words = list(dropwhile(lambda word: re.match(r"\w+=", word), tokens_of(command)))
    name = command_name(words)
    program, first, second, *_ = (*words, "", "", "")
    is_noun = first == "run" or (_TASK.fullmatch(first) and first not in ORDERS)
    nested = name == f"{program} {first}" and program not in TOOLCHAINS and is_noun and _TASK.fullmatch(second)
    return f"{name} {second}" if nested else name


def follows_anyway(step: str) -> bool:
    return purpose_of(step).slug in _ANYWAY


def deed_of(ran: Sequence[str], then: Sequence[str], own: Collection[str] = (), *, sooner: bool = False) -> Deed:
    """With `sooner` the user wants something done first, and a removal before the work is redone is no mere repair."""
    deed, names = Deed(overtaken=_overtaken(ran, then)), set(map(step_name, ran))
    dropped = [each for each in ran if each not in then]
    for at, command in enumerate(then):
        earlier = _earlier_form(command, ran if step_name(command) in names else dropped)
        redone = [each for each in then[at:] if each in ran]
        if command in ran:
            deed.redone += [command] * bool(deed.added or deed.rewrites)
        elif earlier in dropped and _are_two_steps(earlier, command, own):
            deed.skipped.append(earlier)
        elif sooner and redone and command.startswith("rm "):
            deed.added.append(command)
        elif mends(command) or _takes_back(ran, command) or _sets_otherwise(dropped, command):
            deed.mended.append(command)
            deed.rewrites += _settings_changed(dropped, command)
        elif is_another_job(command) or _prepares(command, redone) or _is_another_task(earlier, command):
            deed.added.append(command)
        elif earlier and purpose_of(step_name(command)).slug == "stage" and deed.added:
            continue  # It stages what the new command wrote.
        elif earlier:
            # A command that is run again as it was has not been replaced, whatever else is run beside it.
            deed.rewrites += (each for each in _differences(earlier, command) if earlier in dropped or not each.old)
            deed.varied.append(command)
        elif step_name(command) not in names and not is_look(step_name(command)):
            deed.added.append(command)
            deed.rivals += _rivals(dropped, command)
    return deed


def _are_two_steps(one: str, other: str, own: Collection[str]) -> bool:
    """Of two commands that are both the skill's `own`, one is no other form of the other."""
    steps = {step_name(one), step_name(other)}
    return (one in own and other in own) or (len(steps) == 2 and steps <= {step_name(e) for e in own if " " in e})


def _takes_back(ran: Sequence[str], command: str) -> bool:
    """`review unresolve` after `review resolve`."""
    task = re.match(r"(\S+(?: [a-z]+)*) un([a-z]+)\b", command)
    return task is not None and any(f"{each} ".startswith(f"{task[1]} {task[2]} ") for each in ran)


def _sets_otherwise(ran: Sequence[str], command: str) -> bool:
    """It changes what another command of its program had just set."""
    step = step_name(command)
    sets = step.rpartition(" ")[2] in ("set", "edit", "update") and step not in map(step_name, ran)
    return sets and any(_settings_changed(ran, command))


def _prepares(command: str, redone: Sequence[str]) -> bool:
    """Another task of a runner, and then the old one as it was."""
    step = step_name(command)
    tasks = {each.removeprefix(step).split()[0] for each in (command, *redone) if each.startswith(f"{step} ")}
    return len(tasks) > 1 and all(re.fullmatch(r"[a-z]+(?::[a-z-]+)+", each) for each in tasks)


def _is_another_task(earlier: str, command: str) -> bool:
    """One program, with several words of its own in place of others: `wp cache flush` and `wp eval-file a.php`."""
    changes = (each for each in _differences(earlier, command) if each.after and each.new and each.old[1:])
    return any(all(word.isalpha() for word in each.old) and not each.after.startswith("-") for each in changes)


def _overtaken(ran: Sequence[str], then: Sequence[str]) -> set[tuple[str, str]]:
    steps, again = ([step for step in map(step_name, side) if not is_look(step)] for side in (ran, then))
    return {
        (one, later)
        for one, later in combinations(dict.fromkeys(steps), 2)
        if one in again and later not in again[again.index(one) :]
    }


def _rivals(ran: Sequence[str], command: str) -> Iterator[Rewrite]:
    for differences in (list(_differences(each, command)) for each in ran if tokens_of(each)[1:]):
        yield from (each for each in differences if not differences[1:] and len(each.old) == len(each.new) == 1)


def _earlier_form(command: str, ran: Sequence[str]) -> str:
    words = set(tokens_of(command))
    alike = [each for each in ran if do_one_job(step_name(each), step_name(command)) or command.endswith(f" {each}")]
    return max(reversed(alike), key=lambda each: len(words.intersection(tokens_of(each))), default="")


def _differences(earlier: str, command: str) -> Iterator[Rewrite]:
    old, new = tokens_of(earlier), tokens_of(command)
    for tag, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag != "equal":
            before = old[a - 1] if a else ""
            whole = Rewrite(old[a:b], new[c:d], step_name(earlier), before, b < len(old))
            yield _ending(whole) or _folder(whole.old, whole.new) or whole


def _ending(rewrite: Rewrite) -> Rewrite | None:
    mark = re.fullmatch(rf"{re.escape(' '.join(rewrite.old))}([+*/@^~]+)", " ".join(rewrite.new))
    return Rewrite((), (mark[1],), rewrite.step, rewrite.after, ending=True) if mark and rewrite.old else None


def _folder(old: Words, new: Words) -> Rewrite | None:
    """Where one folder of a path is all that differs: `target/debug/app` and `target/release/app`."""
    paths = [" ".join(side).strip("\"'").partition(" ")[0].split("/") for side in (old, new)]
    differing = [at for at, pair in enumerate(zip(*paths, strict=False)) if pair[0] != pair[1]]
    if len(paths[0]) != len(paths[1]) or len(differing) != 1 or not 0 < differing[0] < len(paths[0]) - 1:
        return None
    wrong, right = ("/".join(path[: differing[0] + 1]) for path in paths)
    return Rewrite((wrong,), (right,))


def _settings_changed(ran: Sequence[str], repair: str) -> Iterator[Rewrite]:
    """A repair replaces nothing, but it shows the right value: `gh pr edit --base develop`, or a file's new folder."""
    words = tokens_of(repair)
    if "mv" in words[:2] and len(words) > 2:
        source, destination = dirname(words[-2]), dirname(words[-1])
        yield from [Rewrite((source,), (destination,))] * bool(source and destination and source != destination)
    if words[0] == "sed" and (found := _SUBSTITUTION.search(repair)):
        wrong, right = seen_swap(found[1], found[2]) or ("", "")
        yield from [Rewrite(tuple(wrong.split()), tuple(right.split()))] * bool(wrong)
    if words[:2] == ("git", "reset") and words[-1].startswith("origin/"):
        bases = (each for each in ran if _BRANCHES_OFF.match(each) and not each.endswith(words[-1]))
        yield from (Rewrite(tokens_of(each)[-1:], words[-1:]) for each in bases)
    if "--amend" in words:
        added = (word for word in words if word.startswith("-") and word not in _OF_AMENDING)
        yield from (Rewrite((), (word,), step_name(repair), words[1], followed=True) for word in added)
    settings = _settings(words)
    for command in ran:
        for flag, value in _settings(tokens_of(command)).items():
            if command.split()[0] == words[0] and settings.get(flag, value) != value:
                yield Rewrite((value,), (settings[flag],), step_name(command), flag)


def _settings(words: Words) -> dict[str, str]:
    return {flag: value for flag, value in pairwise(words) if flag.startswith("-") and value[0].isalnum()}
