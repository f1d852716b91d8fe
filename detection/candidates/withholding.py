"""The first safety pass, on a pattern: no sentence of its draft may announce a step or a fix that is not there."""

from msgspec.structs import replace

from detection.patterns import Kind, Pattern
from detection.safety import clean, danger


def withhold(pattern: Pattern) -> tuple[Pattern, list[tuple[str, str]]]:
    """The pattern without dangerous commands, and each of those with the reason."""
    fixes = [(each, each.remedy) for each in pattern.recoveries]
    commands = [
        *(each.command for each in pattern.actions),
        *(command for _, fix in fixes for command in fix),
        *(text for each in pattern.rules for text in (each.text, each.command, *each.commands)),
    ]
    reasons = {command: reason for command in commands if command and (reason := danger(command))}
    kept = replace(
        pattern,
        actions=[each for each in pattern.actions if each.command not in reasons],
        recoveries=[each for each, fix in fixes if reasons.keys().isdisjoint(fix)],
        rules=[each for each in pattern.rules if reasons.keys().isdisjoint((each.text, each.command, *each.commands))],
    )
    return kept, [(clean(command), reason) for command, reason in reasons.items()]


def why_nothing_is_left(pattern: Pattern) -> str:
    """Empty unless the dangerous command is all that the pattern has to say."""
    kept, withheld = withhold(pattern)
    left = {Kind.RECOVERY: kept.recoveries, Kind.RULE: kept.rules, Kind.FILE_GROUP: kept.file_groups}
    if not withheld or left.get(pattern.kind, kept.actions):
        return ""
    return f"Its command {withheld[0][1]}, and such a command is withheld from drafts."
