"""What an accepted proposal is for: when it applies, and what it should spare the user.

A session had the occasion for a fix if it ran the command or its replacement; for a rule in the user's words if it did
any work; for a rule about files if it changed the first; for a guard if it used the shell; for a skill if it asked for
the job, ran most of its steps or typed the skill; and for a refinement if it used the skill, or asked as when that
failed to load. For what Claude wrote, `inference` goes by what the cited turns and the written lines have in common.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from detection.effect.phrasing import Terms
from detection.effect.results import Concern, Trouble
from detection.evidence.corpus import Episode
from detection.evidence.roles import is_edit
from detection.guards.bans import guard_for, read_bans
from detection.guards.wording import recommended
from detection.patterns import Kind, Pattern, Recovery
from ingest.guards.guard import Guard
from ingest.guards.matching import Matcher
from ingest.text.sentences import sentences
from ingest.text.terms import words_of

_FROM_A_BLANK = re.compile(r"\S*<.*", re.DOTALL)  # With the word that holds it: commands are matched by whole words.
_SKILL_STEP = "skill "


@dataclass
class Aim:
    """A turn is an opportunity if it fits any of the first six. With none of those, any turn that does work is."""

    requests: list[Terms] = field(default_factory=list)  # Examples of what the user asks.
    steps: list[str] = field(default_factory=list)  # It runs most of these,
    chain: list[str] = field(default_factory=list)  # or it uses the first of these skills, and its session most,
    commands: list[str] = field(default_factory=list)  # or a command that begins like one of these,
    files: list[str] = field(default_factory=list)  # or it changes the first of these, which the others must follow,
    on_use: bool = False  # or it uses the skill.
    new_file: bool = False  # The first of the files counts only when it is created.

    errors: dict[str, list[str]] = field(default_factory=dict)  # Error lines, each with the commands that give it.
    failing: list[str] = field(default_factory=list)  # Commands that should no longer be tried, and fail.
    reminders: list[list[Terms]] = field(default_factory=list)  # For each thing that had to be said, examples.

    guard: Matcher | None = None  # Its commands should no longer run. Any turn that uses the shell could run one.
    instead: list[str] = field(default_factory=list)  # What its message says to run.

    skill: str = ""  # Or agent. Empty for a rule, which is always read.
    about_loading: bool = False  # It is meant to make the model choose the skill.

    concerns: list[Concern] = field(default_factory=list)  # The troubles above, by name.

    @property
    def is_general(self) -> bool:
        return not (self.requests or self.steps or self.chain or self.commands or self.files or self.on_use)

    def add_reminder(self, words: str, examples: list[Terms]) -> None:
        """What was said only once or twice is known by what those messages share with `words`."""
        self.reminders.append(examples if len(examples) > 2 else [*examples, words_of(words)])
        self.concerns.append(Concern(Trouble.REMINDER, words))

    def add_failure(self, error: str, shown: str, steps: Sequence[str], commands: Sequence[str]) -> None:
        """`steps` gave the error, the usual one first. `commands` are their forms, and what worked in their place."""
        self.errors[error] = sorted({*self.errors.get(error, ()), *steps, *commands})
        self.concerns.append(Concern(Trouble.FAILURE, steps[0], shown, tuple(steps[1:])))

    def add_files(self, paths: list[str]) -> None:
        self.files = paths
        self.concerns += [Concern(Trouble.FORGOTTEN_FILE, path) for path in paths[1:]]

    def add_ban(self, guard: Guard) -> None:
        self.guard, self.instead = Matcher(list(guard.commands), list(guard.allowed)), recommended(guard.message)
        self.concerns += [Concern(Trouble.BREACH, command) for command in guard.commands]

    def add_bans_of(self, *wordings: str) -> None:
        """Those of the first wording that has any. A rule can be broken without the user saying so again."""
        if bans := next(filter(None, ([ban for ban in read_bans(each) if ban.is_certain] for each in wordings)), None):
            self.add_ban(guard_for(bans))


def candidate_aim(pattern: Pattern, skill: str, said: Mapping[str, Terms]) -> Aim:
    """`said` holds the terms of each stored message. Where those have been deleted, the quotations serve."""
    recoveries = [each for each in pattern.recoveries if each.error]
    aim = Aim(skill=skill)
    for each in recoveries:
        aim.add_failure(each.error, each.error, [each.step, *each.also], _commands_of(each))
    examples = [said[uuid] for uuid in pattern.turn_uuids if said.get(uuid)]
    if len(examples) < len(pattern.quotes):
        examples = terms_of_each(quote.text for quote in pattern.quotes)
    if pattern.kind == Kind.RULE:
        aim.add_reminder(_wording(pattern), examples)
        aim.add_bans_of(*(text for rule in pattern.rules for text in (rule.text, *rule.variants)))
        return aim
    for rule in pattern.rules:
        aim.add_reminder(rule.text, terms_of_each(sorted({rule.text, *rule.variants})))
    if pattern.kind == Kind.REQUEST:
        aim.requests = examples
    elif pattern.kind == Kind.RECOVERY:
        aim.commands = [command for each in recoveries for command in _commands_of(each)]
    elif pattern.kind in (Kind.FILE_GROUP, Kind.FILE):
        aim.add_files(pattern.file_groups[0].paths if pattern.file_groups else [pattern.key])
        aim.new_file = any(group.created for group in pattern.file_groups[:1])
    elif pattern.features.get("chain"):
        aim.chain = [action.name.removeprefix(_SKILL_STEP) for action in pattern.actions]
    else:
        names = (action.name for action in pattern.usual_actions)
        aim.steps = [name for name in names if not is_edit(name)] or [pattern.key]
    return aim


def said_in(pattern: Pattern, episodes: Iterable[Episode]) -> dict[str, Terms]:
    """The terms of its stored messages. A rule is looked for sentence by sentence, so it is learnt that way too."""
    uuids, wording = set(pattern.turn_uuids), words_of(_wording(pattern)).keys()
    said: dict[str, Terms] = {}
    for episode in (each for each in episodes if each.turn.uuid in uuids):
        parts = map(words_of, sentences(episode.message.ask)) if pattern.kind == Kind.RULE else ()
        said[episode.turn.uuid] = max(parts, key=lambda terms: len(terms.keys() & wording), default=episode.words)
    return said


def _wording(pattern: Pattern) -> str:
    texts = [each.text for each in pattern.rules] or [each.text for each in pattern.quotes]
    return texts[0] if texts else pattern.key


def _commands_of(recovery: Recovery) -> list[str]:
    """A missing program with nothing in its place is simply no longer run, so no command marks its opportunities."""
    if recovery.change == "avoid" and not recovery.instead:
        return []
    lines = (recovery.step, *recovery.also, recovery.failing, recovery.instead)
    return [start for line in lines if (start := _FROM_A_BLANK.sub("", line).strip())]


def terms_of_each(texts: Iterable[str]) -> list[Terms]:
    return [words_of(text) for text in texts if text]
