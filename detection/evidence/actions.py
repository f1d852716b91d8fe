"""What the agent usually does in a set of turns, in its usual order."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import chain
from statistics import fmean

from detection.evidence import paths
from detection.evidence.commands import SAMPLE, usual_command, usual_folder
from detection.evidence.corpus import Episode, count_units
from detection.evidence.remarks import usual_title
from detection.evidence.roles import Sort, is_edit, role_of, sort_of, step_specificity
from detection.evidence.runs import Run
from detection.patterns import Action
from ingest.steps.programs import is_look
from ingest.text.terms import term_of, words_of
from ingest.vocabulary import MCP_PREFIX

_SUMMARY = re.compile(r" --(?:stat|name-only|name-status)")  # A glance before the diff itself.
_ORDERED = 500  # The latest turns say enough about order.


def support(episodes: Sequence[Episode]) -> Counter[str]:
    """The sessions in which each feature was seen."""
    seen: dict[str, dict[str, int]] = defaultdict(dict)
    for episode in episodes:
        seen[episode.unit].update(episode.features)
    return Counter(chain.from_iterable(seen.values()))


def actions_of(episodes: Sequence[Episode], names: Collection[str], optional: Collection[str] = ()) -> list[Action]:
    actions = [
        action_of(episodes, name, optional=name in optional) for name in usual_order(episodes, {*names, *optional})
    ]
    _share_folder([each for each in actions if each.command and sort_of(each.name) in (Sort.CHECK, Sort.OTHER)])
    return _without_repeated_files(actions)


def _share_folder(commands: list[Action]) -> None:
    """A `cd` lasts, so the commands between those that name a folder run there too."""
    folders = [action.folder for action in commands if action.folder]
    if len(set(folders)) == 1 and len(folders) >= max(2, len(commands) / 2):
        programs = {action.name.split()[0] for action in commands if action.folder}
        for action in commands:
            if not action.optional or action.name.split()[0] in programs:
                action.folder = folders[0]


def _without_repeated_files(actions: list[Action]) -> list[Action]:
    """The general edit names only the files that have no step of their own."""
    named = {path for action in actions if action.name != "edit" for path in action.files}
    for action in actions:
        if action.name == "edit":
            only_those = bool(action.files) and named.issuperset(action.files)
            action.files = [path for path in action.files if path not in named]
            if only_those and not any(each.command for each in actions):
                return [each for each in actions if each is not action]
    return actions


def usual_checks(episodes: Sequence[Episode], share: float) -> list[Action]:
    """The checks that were run in at least this share of the sessions."""
    needed = max(min(2, count_units(episodes)), share * count_units(episodes))
    names = [name for name, count in support(episodes).most_common() if count >= needed and role_of(name).check]
    return actions_of(episodes, names[:4])


def usual_order(episodes: Sequence[Episode], names: Collection[str]) -> list[str]:
    """By how often each step comes before each of the others."""
    before: Counter[tuple[str, str]] = Counter()
    for episode in episodes[-_ORDERED:]:
        seen = [name for name in episode.features if name in names]
        before.update((first, second) for index, first in enumerate(seen) for second in seen[index + 1 :])

    def lateness(name: str) -> tuple[int, float, str]:
        shares = [
            before[other, name] / met for other in sorted(names) if (met := before[other, name] + before[name, other])
        ]
        return sum(share > 0.5 for share in shares), fmean(shares or [0]), name

    return sorted(names, key=lateness)


def action_of(episodes: Sequence[Episode], name: str, *, optional: bool = False) -> Action:
    having = [episode for episode in episodes if name in episode.features]
    action = Action(name, count_units(having), optional=optional)
    if is_edit(name):
        action.files = _usual_files(having, name)
        return action
    runs = [(episode.unit, run) for episode in having[-3 * SAMPLE :] for run in episode.runs if run.name == name]
    runs = [(unit, run) for unit, run in runs if not run.call.failed] or runs
    whole = [(unit, run) for unit, run in runs if not _SUMMARY.search(run.text)]
    if name.startswith("git diff") and len({unit for unit, _ in whole}) >= len({unit for unit, _ in runs}) / 3:
        runs = whole
    action.command = usual_command((unit, run.text) for unit, run in runs if run.text)
    action.folder = usual_folder((unit, run.folder) for unit, run in runs)
    values = varying_terms(having[-3 * SAMPLE :], action)
    alone = [(unit, run.call.description) for unit, run in runs if _is_alone(run) and run.call.description]
    action.title = usual_title([each for each in alone if values.isdisjoint(words_of(each[1]))], action.sessions)
    return action


def varying_terms(episodes: Sequence[Episode], action: Action) -> set[str]:
    """The plain words that its placeholders stand for, such as `staging`. No name or title may have one."""
    texts = (run.text for episode in episodes for run in episode.runs if run.name == action.name)
    words = {word for text in texts if '"' not in text for word in re.split(r"[ =]", text) if word.isalpha()}
    return set(map(term_of, words - set(re.split(r"[ =]", action.command)))) if "<" in action.command else set()


def _is_alone(run: Run) -> bool:
    """A description is of the whole call."""
    return sum(not is_look(step.name) for step in run.call.steps) <= (not is_look(run.name))


def _usual_files(episodes: Sequence[Episode], name: str) -> list[str]:
    target = name.partition(" ")[2]
    units = defaultdict(set)
    for episode in episodes:
        for call in episode.edits:
            units[call.target].add(episode.unit)
    if name.startswith("write "):
        return [paths.narrowest_glob([path for path in units if paths.glob_of(path) == target])]
    if target:
        return [target] if target in units else []
    needed = max(3, 0.6 * count_units(episodes))
    usual = (path for path in units if len(units[path]) >= needed)
    return sorted(usual, key=lambda path: (-len(units[path]), path))[:4]


def action_specificity(action: Action) -> float:
    """A plain tool that is always given the same unusual options is no longer plain."""
    if is_edit(action.name):
        return (0.6 if action.name.startswith("write ") else 0.25) * bool(action.files)
    if not action.command:
        return 0.5 if action.name.startswith((MCP_PREFIX, "skill ")) else 0.2 * action.name.startswith("delegate ")
    fixed = [word for word in action.command.split()[len(action.name.split()) :] if "<" not in word]
    options = sum(word.startswith("-") and len(word) > 2 for word in fixed)
    base = step_specificity(action.name)
    return min(1, base + 0.2 * options + 0.2 * bool(action.folder)) if base else 0
