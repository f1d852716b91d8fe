"""Names and titles that say the job."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

from detection.evidence.actions import action_specificity
from detection.evidence.messages import as_order
from detection.evidence.roles import role_of
from detection.evidence.vocabulary import VERBS
from detection.evidence.words import words_of
from detection.patterns import Action, Kind, Pattern
from detection.safety import BUNDLED, slug

_WORDS = 4
_VAGUE_VERBS = ("look", "execute")


def give_name(pattern: Pattern) -> None:
    namers: dict[Kind, Callable[[Pattern], str]] = {
        Kind.REQUEST: _request,
        Kind.ROUTINE: _routine,
        Kind.RULE: _rule,
        Kind.RECOVERY: _recovery,
        Kind.FILE_GROUP: _file_group,
        Kind.COMMAND: lambda each: f"run {_task(each.actions[0].name)}",
        Kind.FILE: lambda each: f"read {PurePosixPath(each.key).stem}",
        Kind.TOOL: lambda each: f"use {_task(each.key)}",
        Kind.APPROACH: lambda each: each.key,
    }
    words = dict.fromkeys(slug(namers[pattern.kind](pattern)).split("-"))
    pattern.name = "-".join(words) or ("run-request" if pattern.home == "skill" else "follow-instruction")
    if pattern.name in BUNDLED:
        pattern.name += "-changes"
    pattern.title = title_of(pattern.name)


def title_of(name: str) -> str:
    title = re.sub(r"\b(?:pr|ci|api|url|tdd)\b", lambda word: word[0].upper(), name.replace("-", " "))
    return title[:1].upper() + title[1:]


def _spoken(pattern: Pattern) -> list[str]:
    """The words that the messages share, as the most typical one orders them, with its verb."""
    quoted = list(words_of(as_order(pattern.quotes[0].text)).items()) if pattern.quotes else []
    shared = words_of(" ".join(pattern.words[:6]))
    words = [
        word.lower() for term, word in quoted if term in shared or ((term, word) == quoted[0] and word.lower() in VERBS)
    ]
    return [word for word in words or pattern.words if slug(word)][:_WORDS]


def _request(pattern: Pattern) -> str:
    words = _spoken(pattern)
    verb = next((word for word in words if word in VERBS), "")
    if verb in _VAGUE_VERBS and len(words) > 1:
        return " ".join(["handle", *(word for word in words if word != verb)])
    if verb:
        return " ".join(words[words.index(verb) :] if len(words) - words.index(verb) > 1 else [verb, *words])
    if pattern.pasted and words:
        return " ".join(["address", *words[:2]])
    doing = [action for action in pattern.actions if not role_of(action.name).check] or pattern.actions
    steps = _step_words(doing, 2 if words else 3)
    if not words or not steps:
        return steps or " ".join(words)
    return f"{steps} when {words[0]}" if words[0].endswith("ed") else " ".join(["handle", *words[:3]])


def _routine(pattern: Pattern) -> str:
    words = _step_words(pattern.actions, 3).split(" ")
    return " and ".join(words) if len(words) == 2 else " ".join(words if len(words) > 2 else ["run", *words, "steps"])


def _step_words(actions: list[Action], limit: int) -> str:
    usual = [action for action in actions if not action.optional and action.name != "git add"]
    named = {_step_word(action): action for action in reversed(usual) if _step_word(action)}
    rank = sorted(named, key=lambda word: (-action_specificity(named[word]), word not in ("commit", "pull")))[:limit]
    return " ".join(sorted(rank, key=lambda word: usual.index(named[word])))


def _step_word(action: Action) -> str:
    if action.name.startswith(("edit", "write ")):
        return slug(f"update {PurePosixPath(action.files[0]).stem}") if action.files else ""
    if action.name.startswith("delegate "):
        return "delegate"
    return role_of(action.name).slug or slug(_task(action.name))


def _task(name: str) -> str:
    """`npm run css:build` is `css:build`, and `mcp__tracker__get_issue` is `get_issue`."""
    words = name.rpartition("__")[2].split()
    if len(words) == 2 and not re.search(r"[/.:]", words[1]):
        return " ".join(words)
    return PurePosixPath(words[-1]).stem if words else ""


def _rule(pattern: Pattern) -> str:
    rule = pattern.rules[0]
    if rule.command:
        return f"run {_task(pattern.actions[0].name)} before finishing"
    words = " ".join(word for word in pattern.words[:_WORDS] if slug(word))
    if rule.follow_up:
        return words and (f"{words} unasked" if rule.text else f"check {words}")
    negative = re.search(r"(?i)\b(?:never|not|no|don'?t|avoid|stop)\b", rule.text)
    return words and f"{'avoid' if negative else 'always'} {words}"


def _recovery(pattern: Pattern) -> str:
    recovery = pattern.recoveries[0]
    if not recovery.instead:
        return f"fix {_task(recovery.step)} {recovery.added.rpartition(':')[2]} failure"
    program, changed = recovery.instead.split()[0], recovery.change.split()
    added, dropped = ([word[1:] for word in changed if word[0] == sign] for sign in "+-")
    if not recovery.failing.startswith(f"{program} ") and added:
        return f"use {program} not {recovery.failing.split()[0]}"
    if added or dropped:
        return f"run {program} {'with' if added else 'without'} {(added or dropped)[0]}"
    return f"run {program} in {changed[-1]}"


def _file_group(pattern: Pattern) -> str:
    group = pattern.file_groups[0]
    first = PurePosixPath(group.paths[0])
    if group.created:
        return f"register new {first.parent.name} file"
    return f"sync {' '.join(PurePosixPath(path).stem for path in group.paths[:2])} files"
