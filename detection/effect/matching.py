"""Finding the opportunities in a history. The same test is applied before and after, so that neither is favoured."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase

from detection.effect.aims import Aim
from detection.effect.failures import has_known_end, is_one_of, shows_error
from detection.effect.opportunities import Opportunity, Question
from detection.effect.phrasing import Phrasing, Terms, learn_phrasing, unseen_recall
from detection.effect.results import Trouble
from detection.effect.topics import learn_topic, subjects_of
from detection.evidence.corpus import Episode
from detection.evidence.roles import step_specificity
from ingest.activations import short_name
from ingest.text.cues import phrase_cues
from ingest.text.sentences import sentences
from ingest.text.terms import words_of
from ingest.timeline import CallData
from ingest.vocabulary import MessageKind, Outcome, Tool

_SHORT = 12  # Terms. A longer message is a new task, even if it repeats an instruction.
_MOST_STEPS = 0.6
_OBJECTIONS = (MessageKind.CORRECTION, MessageKind.FAILURE_REPORT)
_RAN = (Outcome.OK, Outcome.FAILED, Outcome.UNKNOWN)

Turns = Sequence[Episode]


@dataclass(frozen=True)
class Matcher:
    aim: Aim
    request: Phrasing
    reminders: list[Phrasing]
    recall: float = 1
    topic: list[str] = field(default_factory=list)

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
            concerns=[each for each in aim.concerns if troubles[each.trouble]],
            topic=self.topic,
            recall=1 if troubles[Trouble.FAILURE] or aim.guard else self.recall,
        )

    def with_topic(self, before: Sequence[Turns]) -> "Matcher":
        """Where nothing else marks an opportunity, the work that led up to the trouble does."""
        if not self.aim.is_general:
            return self
        struck = [self._subjects(lead) for session in before if (lead := self._lead_up(session))]
        said = (each.subject for each in self.aim.concerns if each.trouble == Trouble.REMINDER)
        avoided = {term for words in said if "forbids" in phrase_cues(words) for term in words_of(words)}
        return replace(self, topic=learn_topic(struck, list(map(self._subjects, before)), avoided))

    def opportunities(self, session: Turns) -> Iterator[Opportunity]:
        """A skill stays loaded for the rest of its session."""
        first_use: Episode | None = None
        on_topic = not self.topic or self._subjects(session).issuperset(self.topic) or self._runs_named(session)
        for attempt in self._attempts(session):
            use = next((episode for episode in attempt if self._uses_skill(episode)), None)
            first_use = first_use or use
            calls, troubled = _calls(attempt), self._troubled(attempt, session)
            if (calls or troubled) and (
                self._applies(attempt, session) or (use and (self.aim.on_use or self._names_skill(use)))
            ):
                yield Opportunity(
                    family=attempt[0].unit,
                    turn_uuid=attempt[0].turn.uuid,
                    loaded=bool(first_use),
                    chosen=bool(first_use and not self._names_skill(first_use)),
                    troubled=troubled,
                    corrected=any(episode.turn.kind in _OBJECTIONS for episode in attempt[1:]),
                    calls=sum(call.tool != Tool.SKILL for call in calls),
                    judged=troubled or self._is_judged(attempt),
                    on_topic=on_topic or troubled,
                )

    def _lead_up(self, session: Turns) -> Turns:
        """Up to the turn in which the trouble first struck. What put it right will be gone with the trouble."""
        first = next((each[0] for each in self._attempts(session) if self._troubled(each, session)), None)
        return session[: session.index(first) + 1] if first else []

    def _subjects(self, turns: Turns) -> set[str]:
        """The work of a banned command is meant to stop, unless it is to be done in another way."""
        guard = None if self.aim.instead or self.reminders else self.aim.guard
        runs = (run for episode in turns for run in episode.runs)
        return subjects_of(run for run in runs if not (guard and guard.find(run.text)))

    def _runs_named(self, session: Turns) -> bool:
        """After "pnpm, not npm", a session that runs either has had the occasion, whatever it ran it for."""
        if (guard := self.aim.guard) and any(guard.find(call.target) for call in _shell_calls(session)):
            return True
        if any(is_one_of(run, self.aim.instead) for episode in session for run in episode.runs):
            return True
        programs = {run.name.partition(" ")[0] for episode in session for run in episode.runs if run.text}
        return any(not programs.isdisjoint(phrasing.weights) for phrasing in self.reminders)

    def _is_judged(self, attempt: Turns) -> bool:
        aim = self.aim
        runs = [run for episode in attempt for run in episode.runs if not run.call.writes]
        watched = [run for run in runs if is_one_of(run, aim.commands + aim.failing)] or runs
        return not (aim.errors or aim.failing) or not watched or any(map(has_known_end, watched))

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

    def _applies(self, attempt: Turns, session: Turns) -> bool:
        aim, runs = self.aim, [run for episode in attempt for run in episode.runs]
        if aim.steps:
            return _weight({run.name for run in runs}.intersection(aim.steps)) >= _MOST_STEPS * _weight(aim.steps)
        if aim.chain:
            return _begins_chain(attempt, session, aim.chain)
        if aim.commands:
            return any(is_one_of(run, aim.commands) for run in runs) or any(shows_error(e, aim.errors) for e in attempt)
        if aim.files:
            return _changes(attempt, aim.files[0], new=aim.new_file)
        if aim.requests or aim.on_use:
            return self.request.matches(attempt[0].words)
        if (aim.guard or aim.errors or aim.failing) and not self.reminders:
            return bool(_shell_calls(attempt))
        return bool(runs or _shell_calls(attempt)) or any(map(self._reminds, attempt))

    def _troubled(self, attempt: Turns, session: Turns) -> bool:
        aim = self.aim
        ran = (call.target for call in _shell_calls(attempt) if call.outcome in _RAN)
        return (
            (aim.guard is not None and any(map(aim.guard.find, ran)))
            or any(shows_error(episode, aim.errors) for episode in attempt)
            or any(run.call.failed and is_one_of(run, aim.failing) for episode in attempt for run in episode.runs)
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
    recall = min((unseen_recall(examples, messages) for examples in aim.reminders), default=1)
    kept = replace(aim, requests=list(map(sorted, aim.requests)), reminders=[])  # In a shape that can be stored.
    return Matcher(kept, learn_phrasing(aim.requests, messages), [each for each in reminders if each], recall)


def _calls(turns: Turns) -> list[CallData]:
    return [call for episode in turns for call in (*episode.turn.calls, *episode.turn.agent_calls)]


def _shell_calls(turns: Turns) -> list[CallData]:
    return [call for call in _calls(turns) if call.tool == Tool.SHELL]


def _begins_chain(attempt: Turns, session: Turns, chain: list[str]) -> bool:
    used = {skill for episode in session for skill in episode.turn.skills}.intersection(chain)
    return any(chain[0] in each.turn.skills for each in attempt) and len(used) >= _MOST_STEPS * len(chain)


def _weight(steps: Iterable[str]) -> float:
    """A routine is known by the project's own commands, not by its `git add`."""
    return sum(max(0.1, step_specificity(step)) for step in steps)


def _changes(turns: Turns, pattern: str, *, new: bool = False) -> bool:
    paths = (call.target for episode in turns for call in episode.edits if not new or call.tool == Tool.WRITE)
    return any(path == pattern or fnmatchcase(path, pattern) for path in paths)
