"""Recoveries, rules and file groups in words, for a skill's sections and for CLAUDE.md."""

from detection.drafting.phrases import doing, listed, quoted, sentence, spans
from detection.evidence.roles import role_of
from detection.patterns import Action, FileGroup, Kind, Pattern, Recovery, Rule
from detection.safety import code_span, quotation
from ingest.text.terms import words_of

_SHORT_QUOTE = 80  # CLAUDE.md is read in every session.


def rule_lines(pattern: Pattern) -> list[str]:
    lines = [instruction_line(rule, pattern) for rule in pattern.rules]
    if pattern.actions and pattern.kind != Kind.RULE:
        lines.insert(0, _actions_line(pattern))
    lines += [_recovery_line(recovery) for recovery in pattern.recoveries]
    lines += [file_group_line(group) for group in pattern.file_groups]
    return lines or [sentence(f"look out for requests about {listed(map(quotation, pattern.words))}")]


def _actions_line(pattern: Pattern) -> str:
    usual = [action for action in pattern.actions if not action.optional]
    steps = ", then ".join(map(_order, usual))
    if pattern.kind == Kind.REQUEST and pattern.quotes:
        return f"When asked {quoted([pattern.quotes[0].text])}, {steps}."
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
    short = [text for text in rule.variants if len(text) <= _SHORT_QUOTE]
    asked = quoted((short or rule.variants[:1])[:2], "and")
    if rule.follow_up and rule.command:
        reports = f" The user has had to come back with {asked}." if asked else ""
        return f"Run {code_span(rule.command)} before calling a change done, and fix what fails.{reports}"
    if rule.follow_up:
        reports = f" The user has had to ask: {asked}." if asked else ""
        return f"With every fix or feature, {quotation(rule.text)} without waiting to be asked.{reports}"
    if rule.files or rule.command:
        also = [f"edit {spans(rule.files)}"] * bool(rule.files) + [f"run {code_span(rule.command)}"] * bool(
            rule.command
        )
        further = [
            word.lower() for term, word in words_of(rule.text).items() if term not in words_of(" ".join(pattern.words))
        ]
        occasion = (
            f"On {quoted([rule.text])}" if pattern.quotes else f"When it comes with {quotation(' '.join(further))}"
        )
        return f"{occasion} ({rule.sessions} sessions), also {listed(also)}."
    return sentence(quotation(rule.text))


def fix_of(recovery: Recovery) -> str:
    if recovery.added:
        return f"Where the code is as intended, add {code_span(recovery.added)} with the reason, and run it again."
    if recovery.change.startswith("avoid"):
        form = "a multi-line " if recovery.change.endswith("multi-line") else ""
        inline = "put the script in a file, or use another tool" if form else "get the result another way"
        means = f"use {code_span(recovery.instead)}" if recovery.instead else inline
        return f"Do not use {form}{code_span(recovery.step)} here: {means}."
    if recovery.commands:
        return f"Run {spans(recovery.commands)}, then try again."
    return sentence(_instead(recovery))


def _instead(recovery: Recovery) -> str:
    kind, _, value = recovery.change.partition(" ")
    if kind == "tool":
        return f"run {code_span(recovery.instead)} with the {quotation(value)} tool"
    if kind == "quote":
        return f"quote the arguments of {code_span(recovery.step)} that hold brackets, spaces or wildcards"
    if kind == "folder":
        place = code_span(f"{value}/") if value not in ("", ".") else "the project's root"
        return f"run {code_span(recovery.instead)} from {place}"
    changed = recovery.change.split()
    prefix, _, rest = recovery.failing.partition(" ")
    if rest == recovery.instead and "=" not in prefix:
        return f"run {code_span(rest.split()[0])} without the {code_span(prefix)} prefix"
    if all(word.startswith("-") for word in changed):
        return f"run {code_span(recovery.instead)}, without {spans(word[1:] for word in changed)}"
    return f"use {code_span(recovery.instead)}"


def _recovery_line(recovery: Recovery) -> str:
    error, fix = code_span(recovery.error), fix_of(recovery)
    if recovery.instead and recovery.failing not in ("", recovery.instead):
        return f"{fix} {code_span(recovery.failing)} fails with {error}."
    if recovery.change:
        return f"{fix} {'It' if recovery.change.startswith('avoid') else 'Otherwise it'} fails with {error}."
    return f"If {spans([recovery.step, *recovery.also], 'or')} fails with {error}, {fix[0].lower()}{fix[1:]}"


def file_group_line(group: FileGroup) -> str:
    first, *others = group.paths
    if group.created:
        return f"When you add a {code_span(first)} file, also add it to {spans(others)}."
    phase = f" in phase {quotation(group.phase)}" if group.phase else ""
    rest = "others" if others[1:] else "other"
    return f"{spans(group.paths)} change together{phase}: when you edit one, bring the {rest} into line."
