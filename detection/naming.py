"""Names and titles that say the job."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

from detection.evidence.actions import action_specificity
from detection.evidence.roles import is_edit, role_of
from detection.patterns import Action, Kind, Pattern
from detection.safety import BUNDLED, slug
from ingest.clients import manner_of
from ingest.repositories import slashed
from ingest.text.lexicon import BAN, IN_ENGLISH, VERBS
from ingest.text.sentences import as_order, first_word, is_order
from ingest.text.terms import term_of, words_of
from ingest.text.tokens import split_words
from ingest.vocabulary import MCP_PREFIX, Manner

_WORDS = 4
_LONGEST = 6
_MILESTONES = ("commit", "pull", "delete-branch", "open-pr", "test")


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
    pattern.name = "-".join(words[:_LONGEST]) or ("run-request" if pattern.home == "skill" else "standing-instruction")
    if pattern.name in BUNDLED:
        pattern.name += "-changes"
    pattern.title = title_of(pattern.name)


def title_of(name: str) -> str:
    title = re.sub(r"\b(?:pr|ci|api|url|tdd)\b", lambda word: word[0].upper(), name.replace("-", " "))
    return title[:1].upper() + title[1:]


def _spoken(pattern: Pattern) -> list[str]:
    """The words that the messages share, as the most typical one orders them, with its verb."""
    orders = pattern.triggers or [as_order(quote.text) for quote in pattern.quotes] or [""]
    order = next((order for order in orders if order.lower().partition(" ")[0] in VERBS), orders[0])
    shared = words_of(" ".join(pattern.words[:6]))
    words = [
        _as_verb(shared.get(term, word).lower())
        for index, (term, word) in enumerate(words_of(order).items())
        if term in shared or (index == 0 and word.lower() in VERBS)
    ]
    project = PurePosixPath(slashed(pattern.project_path)).name.lower()
    words = [word for word in words or pattern.words if slug(word) and word != project]
    words = words[: _WORDS + next((at for at, word in enumerate(words) if word in VERBS), 0)]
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
    doing = [action for action in pattern.usual_actions if not role_of(action.name).check] or pattern.usual_actions
    orders = {first_word(order) for quote in pattern.quotes if is_order(order := as_order(quote.text))}
    verb = next((word for word in words if word in VERBS or word in orders), "")
    objects = [word for word in words if word != verb]
    if verb and not objects:
        step = _step_words(doing, 1)
        if not step or verb in step:
            return verb
        return f"{step} {verb}" if step == "amend" else f"{verb} and {step}"
    if verb:
        after = words[words.index(verb) + 1 :]
        before = words[: words.index(verb)] if words[-1] == verb else []  # Japanese and German end with the verb.
        return " ".join([verb, *before, *after])
    steps = _step_words(doing, 1 if words else 3)
    if not words or not steps:
        return steps or " ".join(words)
    return f"{' '.join(words[1:]) or steps} when {words[0]}" if words[0].endswith("ed") else " ".join(words)


def _routine(pattern: Pattern) -> str:
    usual = pattern.usual_actions
    if all(action.name.startswith(MCP_PREFIX) for action in usual):
        return f"{_task(usual[0].name)} with {usual[0].name.split('__')[1]}"
    words = _step_words(usual, 3).split(" ")
    if len(words) == 1:
        tasks = [slug(_task(action.name)) for action in usual[:2]]
        return "run tests" if words == ["test"] else " and ".join(tasks)
    return " and ".join(words) if len(words) == 2 else " ".join(words)


def _step_words(actions: list[Action], limit: int) -> str:
    """The steps that say most, in their order."""
    usual = [action for action in actions if action.name != "git add"]
    named = {_step_word(action): action for action in reversed(usual) if _step_word(action)}

    chosen = sorted(named, key=lambda word: (-prominence(named[word]), word))[:limit]
    return " ".join(sorted(chosen, key=lambda word: usual.index(named[word])))


def prominence(action: Action) -> float:
    job = role_of(action.name).slug
    if job in ("stage", "log", "switch") or action.name == "git diff":
        return 0.1
    return max(0.2, action_specificity(action)) + 0.4 * bool(job) + 0.3 * (job in _MILESTONES)


def _step_word(action: Action) -> str:
    if is_edit(action.name):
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
    """The first words of its text that say something, with the one that makes it a ban."""
    text = " ".join(rule.text for rule in pattern.rules)
    if contrast := re.search(
        r"(?i)^(?:use|prefer) ([\w-]+),? (?:never|not|instead of|rather than|over) ([\w-]+)", text
    ):
        return f"use {contrast[1]} not {contrast[2]}"
    kept = ("use", "never", "always")
    words = [word for word in split_words(text.lower()) if word.isascii() and (term_of(word) or word in kept)]
    words = words or [IN_ENGLISH[word] for word in sorted(filter(text.__contains__, IN_ENGLISH), key=text.index)]
    return " ".join(["never"] * (bool(BAN.search(text)) and words[:1] != ["never"] and bool(words)) + words[:_WORDS])


def _recovery(pattern: Pattern) -> str:
    recovery = pattern.recoveries[0]
    kind, _, value = recovery.change.partition(" ")
    if kind in ("avoid", "restore"):
        return f"{'no' if kind == 'avoid' else kind} {PurePosixPath(recovery.step).name}"
    if not recovery.instead:
        first = " ".join(split_words("".join(recovery.commands) or recovery.added)[:3])
        return f"{first} before {_task(recovery.step)}" if recovery.commands else first
    if kind == "step":
        return f"use {re.sub(r'@[a-z0-9.]+', '', value)}"
    task = " ".join(recovery.step.split()[:2])
    ways = {"quote": "quoted", "folder": f"from {slug(value) or 'root'}", "tool": f"with {value}"}
    if recovery.wrong:
        return f"use {kind[1:]}"
    if kind == "parameter":
        return f"{recovery.step.split()[0]} {'outside sandbox' if manner_of(value) == Manner.UNSANDBOXED else value}"
    program = recovery.instead.split()[0]
    if kind not in ways and "=" not in program and not recovery.failing.startswith(f"{program} "):
        right, wrong = PurePosixPath(program).name, recovery.failing.partition(" ")[0]
        return f"use {program}" if right == wrong else f"use {right} not {wrong}"
    return f"{task} {ways.get(kind) or ('with ' if kind[0] == '+' else 'without ') + kind[1:].partition('=')[0]}"


def _file_group(pattern: Pattern) -> str:
    group = pattern.file_groups[0]
    first = PurePosixPath(group.paths[0])
    if group.created:
        return f"register new {first.parent.name} file"
    if first.parent.name and len(group.paths) > 2 and len({PurePosixPath(path).parent for path in group.paths}) == 1:
        return f"sync {first.parent.name} files"
    return f"sync {' '.join(PurePosixPath(path).stem for path in group.paths[:2])} files"
