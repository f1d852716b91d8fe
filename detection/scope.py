"""User-level patterns: those seen in several projects, with every project's path, name and quotation removed."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath

from msgspec.structs import replace

from detection.disagreeing import differs_elsewhere, exact_parts, stance_of
from detection.evidence.roles import role_of
from detection.generalising import any_repository, generaliser
from detection.naming import give_name, prominence
from detection.patterns import Action, Kind, Pattern, Recovery, Rule
from detection.usefulness import worth
from ingest.repositories import slashed
from ingest.text.terms import words_of

_ONE_PROJECT = 0.8  # With this share of the sessions in one project, the pattern is that project's.
_PORTABLE = (Kind.REQUEST, Kind.ROUTINE, Kind.RULE, Kind.RECOVERY, Kind.COMMAND, Kind.TOOL)
_LESSONS = (Kind.RULE, Kind.RECOVERY)
_PLACEHOLDER = re.compile(r"<[\w -]+>")


def with_user_level(patterns: list[Pattern], threshold: int) -> list[Pattern]:
    """Adds one for each job that several projects share. A project keeps its own only if that says more."""
    alike = defaultdict(list)
    for pattern in patterns:
        local = (pattern.kind == Kind.COMMAND and pattern.actions[0].files) or pattern.features.get("own-skills")
        if (
            pattern.kind in _PORTABLE
            and not local
            and (not pattern.left_out or (pattern.merged_into and pattern.kind != Kind.REQUEST))
        ):
            alike[_job(pattern)].append(pattern)
    shared = [members for members in alike.values() if len({each.project_id for each in members}) > 1]
    shared = [members for members in shared if _holds_everywhere(members)]
    general: list[Pattern] = []
    absorbed: dict[int, Pattern] = {}
    for members in sorted(shared, key=lambda members: -sum(map(worth, members))):
        combined = _combined(members)
        mostly_one = max(each.sessions for each in members) >= max(threshold, _ONE_PROJECT * combined.sessions)
        if combined.sessions < threshold or mostly_one or any(_repeats(combined, other) for other in general):
            continue
        own = [
            each for each in members if each.merged_into or (each.sessions >= threshold and _says_more(each, combined))
        ]
        if len(own) < len(members) and not differs_elsewhere(members, patterns):
            general.append(combined)
            note = f"It is part of the user-level {combined.name}."
            rest = (each for each in members if not any(each is kept for kept in own))
            absorbed |= {id(each): replace(each, merged_into=combined.key, left_out=note) for each in rest}
    return [*(absorbed.get(id(pattern), pattern) for pattern in patterns), *general]


def _holds_everywhere(members: list[Pattern]) -> bool:
    """Whether each project ran the same commands, and they stay whole once the projects' names and paths are gone."""
    general = [_commands(for_user(each)) for each in members]
    own = [[any_repository(command) for command in _commands(each)] for each in members]
    worded = len(members[0].rules) == 1 and members[0].kind == Kind.RULE  # Its wordings differ, and say the same.
    exact = all(exact_parts(each) == exact_parts(members[0]) for each in members if worded)
    return exact and general == own and all(each[worded:] == general[0][worded:] for each in general)


def _commands(pattern: Pattern) -> list[str]:
    steps = [f"{each.folder} {each.command}" for each in pattern.usual_actions if each.command]
    fixes = [text for each in pattern.recoveries for text in (each.failing, *each.remedy)]
    return [*steps, *fixes, *(text for rule in pattern.rules for text in (rule.text, rule.condition, *rule.commands))]


def is_portable(pattern: Pattern) -> bool:
    """Whether it still teaches something without its project's names and paths."""
    if pattern.kind == Kind.FILE_GROUP:
        return False
    own, lost = _literals(pattern), lost_outside(pattern)
    if pattern.kind in _LESSONS:
        general = generaliser(_names(pattern))
        lessons: list[Rule | Recovery] = [*pattern.rules, *pattern.recoveries]
        return not lost and all(_survives(each, general) for each in lessons)
    return not lost or len(lost) < len(own)


def _survives(lesson: Rule | Recovery, general: Callable[[str], str]) -> bool:
    """With a blank, what was said of one file or package would be said of all."""
    if isinstance(lesson, Rule):
        return not lesson.files and all(
            general(each) == any_repository(each) for each in (lesson.text, lesson.condition)
        )
    said = (lesson.step, lesson.failing, lesson.instead, lesson.change, *lesson.wrong)
    in_subfolder = lesson.change.startswith("folder ") and lesson.change != "folder ."
    return not in_subfolder and all(general(each) == any_repository(each) for each in said)


def _names(pattern: Pattern, projects: Iterable[str] = ()) -> list[str]:
    return sorted({PurePosixPath(slashed(path)).name for path in (*projects, pattern.project_path) if path})


def lost_outside(pattern: Pattern) -> list[str]:
    """Its commands and instructions that a draft for all projects leaves out, or has only with blanks."""
    kept = _literals(for_user(pattern))
    return [each for each in _literals(pattern) if any_repository(each) not in kept]


def _literals(pattern: Pattern) -> list[str]:
    steps = [each.command for each in pattern.usual_actions if pattern.kind != Kind.RULE]
    fixes = [text for each in pattern.recoveries for text in each.remedy]
    rules = [text for rule in pattern.rules for text in (rule.text, *rule.commands)]
    # One with a placeholder is filled in afresh each time, wherever it runs.
    return [each for each in dict.fromkeys([*steps, *fixes, *rules]) if each and not _PLACEHOLDER.search(each)]


def _job(pattern: Pattern) -> tuple[object, ...]:
    if (
        pattern.kind == Kind.REQUEST
        and not pattern.purpose
        and all(each.files or each.command for each in pattern.rules)
    ):
        doing = [each for each in pattern.usual_actions if each.command and not role_of(each.name).check]
        if doing:
            return pattern.kind, max(doing, key=prominence).name
    if pattern.kind in (Kind.REQUEST, Kind.RULE) and pattern.words and not pattern.purpose:
        return pattern.kind, stance_of(pattern), *sorted(words_of(" ".join(pattern.words[:3])))
    if pattern.kind == Kind.ROUTINE:
        return pattern.kind, *sorted(action.name for action in pattern.usual_actions)
    return pattern.kind, pattern.key


def _repeats(pattern: Pattern, other: Pattern) -> bool:
    steps = {action.name for action in pattern.usual_actions}
    known = steps & {action.name for action in other.actions}
    return pattern.kind in (Kind.ROUTINE, Kind.COMMAND) and len(known) >= len(steps) / 2


def _says_more(pattern: Pattern, general: Pattern) -> bool:
    def content(each: Pattern) -> set[str]:
        commands = {action.command for action in each.usual_actions}
        return commands.union((r.error for r in each.recoveries), (g.paths[0] for g in each.file_groups))

    return not content(pattern) <= content(general)


def _combined(members: list[Pattern]) -> Pattern:
    best = max(members, key=lambda each: (each.sessions, each.project_path))
    occurrences = sorted(
        {seen for each in members for seen in each.occurrences}, key=lambda seen: (seen.at, seen.session_id)
    )
    actions = []
    for action in best.actions:
        same = [other for each in members for other in each.actions if other.name == action.name]
        if len(same) > 1:
            actions.append(replace(action, sessions=sum(other.sessions for other in same)))
    sessions = len({seen.family for seen in occurrences})
    combined = replace(
        best,
        occurrences=occurrences,
        actions=actions,
        rules=[replace(rule, sessions=sessions) for rule in best.rules] if best.kind == Kind.RULE else best.rules,
        recoveries=best.recoveries if best.kind == Kind.RECOVERY else [],
        out_of=sum({each.project_id: each.out_of for each in members}.values()),
        since=min(each.since for each in members),
        left_out="",
        merged_into="",
    )
    return for_user(combined, [each.project_path for each in members])


def for_user(pattern: Pattern, projects: Iterable[str] = ()) -> Pattern:
    """The pattern as it may be written outside its project."""
    names = _names(pattern, projects)
    general = generaliser(names)
    is_lesson = pattern.kind in _LESSONS  # It is offered whole or not at all, where a skill can do without a line.
    stripped = replace(
        pattern,
        scope="user",
        quotes=[],
        triggers=[],
        words=[word for word in pattern.words if general(word) == word],
        actions=_general_actions(pattern.actions, general),
        rules=[
            replace(
                rule,
                text=general(rule.text),
                command=general(rule.command),
                commands=list(map(general, rule.commands)),
                condition=rule.condition * (general(rule.condition) == rule.condition and "/" not in rule.condition),
                variants=[],
                files=[],
            )
            for rule in pattern.rules
            if not rule.files and (is_lesson or _survives(rule, general))
        ],
        recoveries=[
            replace(
                each,
                error=general(each.error),
                step=general(each.step),
                also=[step for step in each.also if general(step) == step],
                failing=general(each.failing),
                instead=general(each.instead),
                change=general(each.change),
                wrong=list(map(general, each.wrong)),
                cause="",
                commands=[general(command) for command in each.commands],
            )
            for each in pattern.recoveries
            if is_lesson or _survives(each, general)
        ],
        file_groups=[
            replace(group, paths=[f"*{PurePosixPath(path).suffix}" for path in group.paths])
            for group in pattern.file_groups
            if pattern.kind == Kind.FILE_GROUP
        ],
        context=replace(pattern.context, domains=[], files=[], phase=""),
    )
    if any(slug in pattern.name for slug in map(str.lower, names) if len(slug) > 2):
        stripped.name = ""
        give_name(stripped)
    return stripped


def _general_actions(actions: list[Action], general: Callable[[str], str]) -> list[Action]:
    """Without their files, the edits of several files are one step."""
    found: dict[str, Action] = {}
    for action in actions:
        name = action.name.partition(" ")[0] if action.files and not action.command else general(action.name)
        command = re.sub(r"(?:<(?:file|path)> )+(?=<files>)", "", general(action.command))
        title, arguments = general(action.title), general(action.arguments)
        found.setdefault(
            command or name,
            replace(action, name=name, command=command, title=title, arguments=arguments, folder="", files=[]),
        )
    return list(found.values())
