"""A pattern as a person would know it again: by their own words, or by the commands that ran."""

import re

from detection.patterns import Action, Kind, Pattern

_SHOWN = 4


def headline(pattern: Pattern) -> str:
    if pattern.kind in (Kind.REQUEST, Kind.RULE):
        return _wordings(pattern)[0]
    if pattern.kind == Kind.RECOVERY:
        recovery = pattern.recoveries[0]
        return f"{recovery.step} fails: {recovery.error}" if recovery.error else f"{recovery.step} has to be restored"
    if pattern.kind == Kind.FILE_GROUP:
        return ", ".join(pattern.file_groups[0].paths)
    return " → ".join(map(_short, pattern.usual_actions)) if pattern.kind == Kind.ROUTINE else pattern.key


def particulars(pattern: Pattern) -> str:
    """A second line: other wordings, or what was run."""
    if pattern.kind == Kind.RECOVERY:
        recovery = pattern.recoveries[0]
        fix = " ; ".join(filter(None, (*recovery.remedy, recovery.added)))
        return fix and f"Then: {fix}"
    if others := _wordings(pattern)[1:3] * (pattern.kind in (Kind.REQUEST, Kind.RULE)):
        return f"Also {', '.join(others)}"
    return " ; ".join(action.command for action in pattern.usual_actions[:_SHOWN] if action.command)


def _wordings(pattern: Pattern) -> list[str]:
    """One that is for all projects has no quotations."""
    said = [quote.text for quote in pattern.quotes] or [rule.text for rule in pattern.rules if rule.text]
    return [f"“{text}”" for text in said] or [pattern.title or pattern.key]


def _short(action: Action) -> str:
    return re.sub(r"^skill ", "/", action.name).removesuffix(" ..")
