"""Recoveries, rules and file groups in words, for a skill's sections and for CLAUDE.md."""

import re

from msgspec.structs import replace

from detection.drafting.phrases import doing, quoted, sentence, spans
from detection.drafting.steps import written_steps
from detection.evidence.roles import role_of
from detection.patterns import Action, FileGroup, Kind, Pattern, Recovery, Rule
from detection.safety import code_span, quotation
from ingest.clients import manner_of
from ingest.excerpts import common_length
from ingest.text.sentences import as_order, is_order
from ingest.text.tokens import is_unspaced

_CODE_WORD = re.compile(
    r"(`+).*?\1|(?<![\w`<…/.-])(?:--\w[\w-]*|(?:[\w.-]+/)*[\w.-]+\.(?:md|json|ya?ml|toml|sh)\b|(?:[\w.-]+/)+(?![\w<]))",
    re.ASCII,
)
_MENTION = re.compile(r"(?<!\S)@(?=[\w./-]+\.\w)")
_AGENT = re.compile(r"@agent-([\w:-]+)", re.ASCII)


def rule_lines(pattern: Pattern) -> list[str]:
    if pattern.kind == Kind.RULE and len(pattern.rules) > 1:
        return [_clauses_line(pattern.rules)]
    lines = [instruction_line(rule, pattern) for rule in pattern.rules]
    if written_steps(pattern) and pattern.kind != Kind.RULE:
        lines.insert(0, _actions_line(pattern))
    lines += [recovery_line(recovery) for recovery in pattern.recoveries]
    lines += [file_group_line(group) for group in pattern.file_groups]
    said = [as_order(quote.text) for quote in pattern.quotes]
    return lines or [sentence(quotation(said[0] if said else " ".join(pattern.words) or pattern.key))]


def _actions_line(pattern: Pattern) -> str:
    usual = written_steps(pattern)
    steps = ", then ".join(map(_order, usual))
    if pattern.kind == Kind.REQUEST and pattern.quotes:
        return f"When asked {quoted(pattern.triggers[:1] or [pattern.quotes[0].text])}, {steps}."
    if pattern.kind != Kind.COMMAND:
        return sentence(steps)
    action = usual[0]
    if action.files:
        return f"After editing {spans(action.files, 'or')}, {steps}."
    if role_of(action.name).check and "<" not in action.command:
        return f"After changing code, {steps}."
    return f"To {doing(action)}, {steps.replace('run', 'use', 1)}." if doing(action) else sentence(steps)


def _order(action: Action) -> str:
    if not action.command:
        return doing(action)
    return f"run {code_span(action.command)}" + (f" in {code_span(action.folder + '/')}" if action.folder else "")


def instruction_line(rule: Rule, pattern: Pattern) -> str:
    """The user's own words. An order that was given each time becomes a default, under its condition."""
    text = _as_written(rule.text)
    commands = f": {spans(rule.commands or [rule.command])}" if rule.commands or rule.command else ""
    if pattern.kind != Kind.RULE:
        return sentence(text + commands)
    if is_unspaced(text) or not (rule.unasked or rule.follow_up):
        return _under(_condition(rule), text + commands)
    if not _condition(rule):
        return sentence(f"{text} by default{commands}")
    reminder = "" if text.lower().startswith("use ") else " Don't wait to be asked."
    return _under(_condition(rule), text + commands) + reminder


def _clauses_line(rules: list[Rule]) -> str:
    """Clauses that came together. Each is whole as it is."""
    texts = [_as_written(rule.text) for rule in rules]
    joined = "，".join(texts) if all(map(is_unspaced, texts)) else " ".join(map(sentence, texts)).replace("。 ", "。")
    return _under(_condition(rules[0]), joined)


def _condition(rule: Rule) -> str:
    general = "after a change" if rule.follow_up else "before editing anything" if rule.before_editing else ""
    return rule.condition or general


def _under(condition: str, text: str) -> str:
    if not condition:
        return sentence(text)
    return sentence(f"{condition}, {text[0].lower()}{text[1:]}" if is_order(text) else f"{condition}: {text}")


def _as_written(text: str) -> str:
    """With flags, paths and file names as code."""
    plain = quotation(_AGENT.sub(r"`\1` agent", _MENTION.sub("", text)))
    return _CODE_WORD.sub(lambda found: found[0] if found[1] else code_span(found[0]), plain)


def fix_of(recovery: Recovery) -> str:
    if recovery.added:
        return f"Where the code is as intended, add {code_span(recovery.added)} with the reason, and run it again."
    if recovery.change.startswith("avoid"):
        means = f": use {code_span(recovery.instead)}" if recovery.instead else ", so do without it"
        return f"{code_span(recovery.step)} is not installed here{means}."
    if recovery.commands:
        return f"Run {spans(recovery.commands)}, then try again."
    return sentence(_instead(recovery))


def _instead(recovery: Recovery) -> str:
    kind, _, value = recovery.change.partition(" ")
    command = code_span(recovery.instead)
    whole = code_span(recovery.step) if "<" in recovery.instead else command
    if kind == "tool":
        return f"run {command} with the {quotation(value)} tool"
    if kind == "parameter":
        programs = {step.split()[0] for step in (recovery.step, *recovery.also)}
        subject = code_span(programs.pop()) if recovery.also and len(programs) == 1 else whole
        return f"run {subject} {manner_of(value) or 'with the parameter'} ({code_span(value)})"
    if kind == "quote":
        return f"quote the arguments of {code_span(recovery.step)} that hold brackets, spaces or wildcards"
    if kind == "folder":
        place = code_span(f"{value}/") if value not in ("", ".") else "the project's root"
        return f"run {whole} from {place}"
    return f"use {command}"


def recovery_line(recovery: Recovery) -> str:
    """A form that mostly works is not banned: the line then says what to do on its error."""
    if recovery.change == "restore":
        return (
            f"{code_span(recovery.step)} gets rewritten as a side effect of other commands. Unless you meant to "
            f"change it, restore it before you commit: {code_span(recovery.commands[0])}."
        )
    recovery = _without_arguments(recovery)
    error, fix = code_span(recovery.error), fix_of(recovery)
    fails = f"only prints {error}" if recovery.silent else f"fails with {error}"
    cause = f"{_as_written(recovery.cause)} " if recovery.cause else ""
    if recovery.change.startswith("avoid"):
        return fix
    if recovery.wrong:
        right = code_span(recovery.change[1:])
        return f"Write {right}, as in {code_span(recovery.instead)}. With {spans(recovery.wrong, 'or')} it {fails}."
    differs = recovery.instead and recovery.failing not in ("", recovery.instead) and recovery.change[0] in "+-s"
    if not recovery.always or not recovery.change:
        failing = code_span(recovery.failing) if differs else spans([recovery.step, *recovery.also[:1]], "or")
        if recovery.change.startswith(("parameter", "folder")):
            fix = re.sub(r"^Run `[^`]+`", "Run it", fix)
        return f"{cause}If {failing} {fails}, {fix[0].lower()}{fix[1:]}"
    if differs:
        return f"{cause}{fix.removesuffix('.')}, not {code_span(recovery.failing)}, which {fails}."
    return f"{cause}{fix} Otherwise it {fails}."


def _without_arguments(recovery: Recovery) -> Recovery:
    """Where only the launcher is wrong, it is wrong whatever follows the command's name."""
    failing, instead = recovery.failing.split(), recovery.instead.split()
    shared = common_length(failing[::-1], instead[::-1])
    if not shared or failing[:1] == instead[:1] or recovery.wrong:
        return recovery
    last = recovery.step.split()[-1]
    cut = min(shared, len(instead) - 1, len(failing) - 1 - failing.index(last)) if last in failing else 0
    return replace(recovery, failing=" ".join(failing[: -cut or None]), instead=" ".join(instead[: -cut or None]))


def file_group_line(group: FileGroup) -> str:
    first, *others = group.paths
    if group.created:
        return f"When you add a {code_span(first)} file, also add it to {spans(others)}."
    phase = f" in phase {quotation(group.phase)}" if group.phase else ""
    rest = "others" if others[1:] else "other"
    return f"{spans(group.paths)} change together{phase}: when you edit one, bring the {rest} into line."
