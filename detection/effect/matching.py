"""Finding the opportunities in a history. The same test is applied before and after, so that neither is favoured."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from detection.effect.aims import Aim
from detection.effect.comparing import Opportunity, Question
from detection.effect.phrasing import Phrasing, Terms, learn_phrasing
from detection.effect.results import Trouble
from detection.evidence.corpus import Episode
from detection.evidence.errors import error_lines
from detection.evidence.roles import step_specificity
from detection.evidence.runs import Run
from ingest.activations import short_name
from ingest.text.sentences import sentences
from ingest.text.terms import words_of
from ingest.timeline import CallData
from ingest.vocabulary import MessageKind, Outcome, Tool

_SHORT = 12  # Terms. A longer message is a new task, even if it repeats an instruction.
_MOST_STEPS = 0.6
_OBJECTIONS = (MessageKind.CORRECTION, MessageKind.FAILURE_REPORT)
_RAN = (Outcome.OK, Outcome.FAILED)

Turns = Sequence[Episode]


@dataclass(frozen=True)
class Matcher:
    aim: Aim
    request: Phrasing
    reminders: list[Phrasing]

    @property
    def question(self) -> Question:
        aim = self.aim
        troubles = {
            Trouble.FAILURE: aim.errors or aim.failing,
            Trouble.REMINDER: self.reminders,
            Trouble.FORGOTTEN_FILE: aim.files[1:],
            Trouble.BREACH: aim.guard,
        }
        return Question(
            troubles=[trouble for trouble, aimed_at in troubles.items() if aimed_at],
            can_miss=bool(aim.skill) and (aim.about_loading or not aim.on_use),
            about_loading=aim.about_loading,
            same_job=bool(self.request) or aim.on_use,
        )

    def opportunities(self, session: Turns) -> Iterator[Opportunity]:
        """A skill stays loaded for the rest of its session."""
        first_use: Episode | None = None
        for attempt in self._attempts(session):
            use = next((episode for episode in attempt if self._uses_skill(episode)), None)
            first_use = first_use or use
            calls = [call for episode in attempt for call in (*episode.turn.calls, *episode.turn.agent_calls)]
            if calls and (self._applies(attempt) or (use and (self.aim.on_use or self._names_skill(use)))):
                yield Opportunity(
                    family=attempt[0].unit,
                    turn_uuid=attempt[0].turn.uuid,
                    loaded=bool(first_use),
                    chosen=bool(first_use and not self._names_skill(first_use)),
                    troubled=self._troubled(attempt, session),
                    corrected=any(episode.turn.kind in _OBJECTIONS for episode in attempt[1:]),
                    calls=sum(call.tool != Tool.SKILL for call in calls),
                )

    def _attempts(self, session: Turns) -> list[list[Episode]]:
        """Each turn, with those that follow it only to put it right."""
        attempts: list[list[Episode]] = []
        for episode in session:
            if attempts and self._continues(episode, attempts[-1]):
                attempts[-1].append(episode)
            else:
                attempts.append([episode])
        return attempts

    def _continues(self, episode: Episode, attempt: Turns) -> bool:
        if self._names_skill(episode):
            return len(attempt) == 1 and self.request.matches(attempt[0].words) and not self._uses_skill(attempt[0])
        if self.request.matches(episode.words) and not self.request.matches(attempt[0].words):
            return False
        return episode.turn.kind in _OBJECTIONS or (len(episode.words) <= _SHORT and self._reminds(episode))

    def _applies(self, attempt: Turns) -> bool:
        aim, runs = self.aim, [run for episode in attempt for run in episode.runs]
        if aim.guard:
            return bool(_shell_calls(attempt))
        if aim.steps:
            return _weight({run.name for run in runs}.intersection(aim.steps)) >= _MOST_STEPS * _weight(aim.steps)
        if aim.commands:
            return any(_is_one_of(run, aim.commands) for run in runs)
        if aim.files:
            return _changes(attempt, aim.files[0], new=aim.new_file)
        if aim.requests or aim.on_use:
            return self.request.matches(attempt[0].words)
        return any(run.call.writes for run in runs) or any(map(self._reminds, attempt))

    def _troubled(self, attempt: Turns, session: Turns) -> bool:
        aim = self.aim
        if aim.guard:
            return any(call.outcome in _RAN and aim.guard.find(call.target) for call in _shell_calls(attempt))
        outputs = (call.output for episode in attempt for call in episode.turn.calls if call.output and aim.errors)
        return (
            any(not aim.errors.isdisjoint(error_lines(output)) for output in outputs)
            or any(run.call.failed and _is_one_of(run, aim.failing) for episode in attempt for run in episode.runs)
            or any(map(self._reminds, attempt))
            or not all(_changes(session, path) for path in aim.files[1:])
        )

    def _reminds(self, episode: Episode) -> bool:
        """In one sentence: a long message holds any two words somewhere."""
        possible = [phrasing for phrasing in self.reminders if phrasing.matches(episode.words)]
        said = map(words_of, sentences(episode.message.ask)) if possible else ()
        return any(phrasing.matches(terms) for terms in said for phrasing in possible)

    def _uses_skill(self, episode: Episode) -> bool:
        agents = (call.target for call in episode.turn.calls if call.tool == Tool.DELEGATE and not call.failed)
        return bool(self.aim.skill) and short_name(self.aim.skill) in map(short_name, (*episode.turn.skills, *agents))

    def _names_skill(self, episode: Episode) -> bool:
        skill, turn = self.aim.skill, episode.turn
        named = turn.command == skill or any(form in turn.text for form in (f"/{skill}", f"{skill} skill", f"@{skill}"))
        return named and self._uses_skill(episode)


def learn_matcher(aim: Aim, messages: Sequence[Terms]) -> Matcher:
    """`messages` are all those from before the acceptance. Nothing is learnt from what came after."""
    reminders = (learn_phrasing(examples, messages) for examples in aim.reminders)
    return Matcher(aim, learn_phrasing(aim.requests, messages), [each for each in reminders if each])


def _shell_calls(attempt: Turns) -> list[CallData]:
    calls = (call for episode in attempt for call in (*episode.turn.calls, *episode.turn.agent_calls))
    return [call for call in calls if call.tool == Tool.SHELL]


def _is_one_of(run: Run, commands: Sequence[str]) -> bool:
    return any(run.name == command or f"{run.text} ".startswith(f"{command} ") for command in commands)


def _weight(steps: Iterable[str]) -> float:
    """A routine is known by the project's own commands, not by its `git add`."""
    return sum(max(0.1, step_specificity(step)) for step in steps)


def _changes(turns: Turns, pattern: str, *, new: bool = False) -> bool:
    paths = (call.target for episode in turns for call in episode.edits if not new or call.tool == Tool.WRITE)
    return any(path == pattern or fnmatchcase(path, pattern) for path in paths)
