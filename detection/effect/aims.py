"""What an accepted proposal is for: when it applies, and what it should spare the user."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from detection.effect.phrasing import Terms
from detection.patterns import Kind, Pattern
from ingest.guards.matching import Matcher
from ingest.text.terms import words_of


@dataclass
class Aim:
    """A turn is an opportunity if it fits any of the first five. With none of those, any turn that edits a file is."""

    requests: list[Terms] = field(default_factory=list)  # Examples of what the user asks.
    steps: list[str] = field(default_factory=list)  # It runs most of these,
    commands: list[str] = field(default_factory=list)  # or a command that begins like one of these,
    files: list[str] = field(default_factory=list)  # or it changes the first of these, which the others must follow,
    on_use: bool = False  # or it uses the skill.
    new_file: bool = False  # The first of the files counts only when it is created.

    errors: set[str] = field(default_factory=set)  # Error lines, in their general form.
    failing: list[str] = field(default_factory=list)  # Commands that should no longer be tried, and fail.
    reminders: list[list[Terms]] = field(default_factory=list)  # For each thing that had to be said, examples.

    guard: Matcher | None = None  # Its commands should no longer run. Any turn that uses the shell could run one.

    skill: str = ""  # Or agent. Empty for a rule, which is always read.
    about_loading: bool = False  # It is meant to make the model choose the skill.


def candidate_aim(pattern: Pattern, skill: str, said: Mapping[str, Terms]) -> Aim:
    """`said` holds the terms of each stored message. Where those have been deleted, the quotations serve."""
    aim = Aim(skill=skill, errors={recovery.error for recovery in pattern.recoveries})
    examples = [said[uuid] for uuid in pattern.turn_uuids if said.get(uuid)]
    examples = examples or terms_of_each(quote.text for quote in pattern.quotes)
    aim.reminders = [terms_of_each({rule.text, *rule.variants}) for rule in pattern.rules]
    if pattern.kind == Kind.RULE:
        aim.reminders = [examples]
    elif pattern.kind == Kind.REQUEST:
        aim.requests = examples
    elif pattern.kind == Kind.RECOVERY:
        lines = (line for each in pattern.recoveries for line in (each.step, each.failing, each.instead))
        aim.commands = [start for line in lines if (start := line.partition("<")[0].strip())]
    elif pattern.kind in (Kind.FILE_GROUP, Kind.FILE):
        aim.files = pattern.file_groups[0].paths if pattern.file_groups else [pattern.key]
        aim.new_file = any(group.created for group in pattern.file_groups[:1])
    else:
        steps = (action for action in pattern.actions if not action.optional)
        aim.steps = [step.name for step in steps if not step.name.startswith(("edit", "write "))] or [pattern.key]
    return aim


def terms_of_each(texts: Iterable[str]) -> list[Terms]:
    return [words_of(text) for text in texts if text]
