"""Names and titles that say the job."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

from detection.evidence.actions import action_specificity
from detection.evidence.roles import BUILT, role_of
from detection.patterns import Action, Kind, Pattern
from detection.safety import BUNDLED, slug
from ingest.repositories import slashed
from ingest.text.lexicon import FAILURE, VERBS
from ingest.text.sentences import as_order
from ingest.text.terms import words_of

_WORDS = 4
_LONGEST = 6
_MILESTONES = ("commit", "pull", "delete-branch", "open-pr", "test")
_VAGUE_VERBS = ("look", "execute")


def give_name(pattern: Pattern) -> None:
    """A miner may have left a name that the agent itself tried to call the job by."""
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
    words = list(dict.fromkeys((slug(pattern.name) or slug(namers[pattern.kind](pattern))).split("-")))
    pattern.name = "-".join(words[:_LONGEST]) or ("run-request" if pattern.home == "skill" else "follow-instruction")
    if pattern.name in BUNDLED:
        pattern.name += "-changes"
    pattern.title = title_of(pattern.name)


def title_of(name: str) -> str:
    title = re.sub(r"\b(?:pr|ci|api|url|tdd)\b", lambda word: word[0].upper(), name.replace("-", " "))
    return title[:1].upper() + title[1:]


def _spoken(pattern: Pattern) -> list[str]:
    """The words that the messages share, as the most typical one orders them, with its verb."""
    orders = [as_order(quote.text) for quote in pattern.quotes] or [""]
    order = next((order for order in orders if order.lower().partition(" ")[0] in VERBS), orders[0])
    shared = words_of(" ".join(pattern.words[:6]))
    words = [
        _as_verb(shared.get(term, word).lower())
        for index, (term, word) in enumerate(words_of(order).items())
        if term in shared or (index == 0 and word.lower() in VERBS)
    ]
    project = PurePosixPath(slashed(pattern.project_path)).name.lower()
    words = [word for word in words or pattern.words if slug(word) and word != project][:_WORDS]
    if len(words) == 2 and (particle := re.search(rf"(?i)^{words[0]} (on|up|out) ", order)):
        return [words[0], particle[1], words[1]]
    if len(words) > 2 and re.search(rf"(?i){re.escape(words[-2])}\w* (?:in|on|of) .*{re.escape(words[-1])}", order):
        return [words[0], words[-1], *words[1:-1]]  # "the changes in this branch" are the branch changes.
    return words


def _as_verb(word: str) -> str:
    stem = word.removesuffix("ing")
    return next((verb for verb in (stem, f"{stem}e") if stem != word and verb in VERBS), word)


def _request(pattern: Pattern) -> str:
    words = _spoken(pattern)
    usual = [action for action in pattern.actions if not action.optional]
    doing = [action for action in usual if not role_of(action.name).check] or usual
    verb = next((word for word in words if word in VERBS), "")
    objects = [word for word in words if word != verb]
    if any(role_of(action.name).slug == "check-ci" for action in doing[:3]) and any(
        FAILURE.search(quote.text) for quote in pattern.quotes
    ):
        return "fix ci failure"
    if verb and not objects:
        step = _step_words(doing, 1)
        return verb if verb in step else f"{step} {verb}" if step == "amend" else f"{verb} and {step}"
    if verb:
        after = [word for word in words[words.index(verb) + 1 :] if word not in _VAGUE_VERBS and word != "address"]
        before = words[: words.index(verb)] if words[-1] == verb else []  # Japanese and German end with the verb.
        return " ".join(["address" if verb in _VAGUE_VERBS else verb, *before, *after])
    steps = _step_words(doing, 1 if words else 3)
    if not words or not steps:
        return steps or " ".join(words)
    return f"{steps} when {words[0]}" if words[0].endswith("ed") else " ".join(["address", *words[:3]])


def _routine(pattern: Pattern) -> str:
    usual = [action for action in pattern.actions if not action.optional]
    if all(action.name.startswith("mcp__") for action in usual):
        return f"{_task(usual[0].name)} with {usual[0].name.split('__')[1]}"
    if any(action.name.startswith(BUILT) for action in usual):
        return "try scratch binary"
    words = _step_words(usual, 3).split(" ")
    if len(words) == 1:
        tasks = [slug(_task(action.name)) for action in usual[:2]]
        return "run tests" if words == ["test"] else " and ".join(tasks)
    return " and ".join(words) if len(words) == 2 else " ".join(words)


def _step_words(actions: list[Action], limit: int) -> str:
    """The steps that say most, in their order."""
    usual = [action for action in actions if not action.optional and action.name != "git add"]
    named = {_step_word(action): action for action in reversed(usual) if _step_word(action)}

    chosen = sorted(named, key=lambda word: (-prominence(named[word]), word))[:limit]
    return " ".join(sorted(chosen, key=lambda word: usual.index(named[word])))


def prominence(action: Action) -> float:
    slug = role_of(action.name).slug
    if slug in ("stage", "log", "switch") or action.name == "git diff":
        return 0.1
    return max(0.2, action_specificity(action)) + 0.4 * bool(slug) + 0.3 * (slug in _MILESTONES)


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
        return words and (words if words.startswith("check ") else f"{words} unasked")
    if contrast := re.search(
        r"(?i)^(?:use|prefer) ([\w-]+),? (?:never|not|instead of|rather than|over) ([\w-]+)", rule.text
    ):
        return f"use {contrast[1]} not {contrast[2]}"
    negative = re.match(r"(?i)(?:\w+ ){0,6}?(?:never|not|no|don'?t|avoid|stop)\b", rule.text)
    return words and f"{'avoid' if negative else 'always'} {words}"


def _recovery(pattern: Pattern) -> str:
    recovery = pattern.recoveries[0]
    if recovery.change.startswith("avoid"):
        return f"{recovery.change} {recovery.step}"
    if not recovery.instead:
        place = re.search(r"^rm .*?([\w-]+)/(?:<\w+>)?$", "".join(recovery.commands))
        subject = "".join(re.findall(r"[\w-]+", recovery.added)[-1:])
        return f"remove stale {place[1]}" if place else f"fix {_task(recovery.step)} {subject} failure"
    if recovery.change == "quote":
        return f"quote {recovery.step} arguments"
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
    if first.parent.name and len(group.paths) > 2 and len({PurePosixPath(path).parent for path in group.paths}) == 1:
        return f"sync {first.parent.name} files"
    return f"sync {' '.join(PurePosixPath(path).stem for path in group.paths[:2])} files"
