"""What a proposal is for, where no mined pattern says so: Claude wrote it, or some of its evidence was forgotten.

The aim is read from the cited turns that are still stored, and checked against the lines that were written.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from fnmatch import fnmatchcase

from detection.effect.aims import Aim
from detection.effect.failures import holds_error
from detection.effect.phrasing import learn_phrasing
from detection.evidence.corpus import Episode
from detection.evidence.errors import is_misuse, usual_error
from detection.evidence.failures import Failure, failures_of
from detection.evidence.roles import step_specificity
from ingest.text.sentences import sentences
from ingest.text.terms import words_of
from ingest.vocabulary import MessageKind

_CODE = re.compile(r"`([^`\n]+)`")
_USUAL = 0.6  # Of the cited sessions.
_LESSONS = (MessageKind.CORRECTION, MessageKind.TEACHING)


def new_skill_aim(skill: str, text: str, cited: Sequence[Episode]) -> Aim:
    """Its job is known by how it was asked for, or else by the steps that were taken."""
    aim = Aim(skill=skill)
    requests = [each for each in cited if each.words and each.turn.kind not in _LESSONS]
    asked = list({each.unit: each.words for each in reversed(requests)}.values())  # Each session's first.
    phrasing = learn_phrasing(asked, asked)
    if phrasing and sum(map(phrasing.matches, asked)) >= _USUAL * len(asked):
        aim.requests = list(asked)
    else:
        aim.steps = _usual_steps(cited, text)
    aim.on_use = aim.is_general
    _add_failure(aim, cited, text)
    lessons = [each for each in cited if each.turn.kind in _LESSONS]
    if len(lessons) > len(requests):  # Among requests, the odd correction is only another way of asking for the job.
        _add_reminder(aim, lessons, text)
    return aim


def lesson_aim(skill: str, text: str, cited: Sequence[Episode], quotes: Sequence[str] = ()) -> Aim:
    """For a rule, or lines that go into `skill`. `quotes` are the user's words, which the text may have translated."""
    aim = Aim(skill=skill, on_use=bool(skill))
    commands = _add_failure(aim, cited, text)
    if skill and text.lstrip().startswith("description:"):
        aim.about_loading = True
        aim.requests = [words for each in cited if (words := _request_before(each, skill))]
    elif quotes:
        said = [*quotes, *_sentences_like(" ".join([text, *quotes]), [e for e in cited if not _holds(e, quotes)])]
        aim.add_reminder(min(quotes, key=len), [words_of(each) for each in said])
    elif not aim.errors and not skill and len(paths := _files_changed_together(cited, text)) > 1:
        aim.add_files(paths)
    else:
        _add_reminder(aim, [each for each in cited if not aim.errors or each.turn.kind in _LESSONS], text)
    if not skill and not aim.reminders:
        aim.commands = commands
    if not aim.concerns or (aim.reminders and not skill):
        aim.add_bans_of(text)
    return aim


def _add_failure(aim: Aim, cited: Sequence[Episode], text: str) -> list[str]:
    """The error that most cited sessions had, of those that the text speaks of. Returns the commands involved."""
    by_error = defaultdict[str, list[Failure]](list)
    for failure in (failure for episode in cited for failure in failures_of(episode) if _is_named(failure, text)):
        for error in failure.errors:
            by_error[error].append(failure)

    def strength(error: str) -> tuple[int, bool, int]:
        return len({each.episode.unit for each in by_error[error]}), is_misuse(error), len(error)

    error = max(by_error, key=strength, default="")
    if not error or 2 * strength(error)[0] < len({each.unit for each in cited}):
        return []
    failures = by_error[error]
    steps = Counter(each.run.name for each in failures)
    shown = usual_error(error, [each.errors[error] for each in failures])
    fixes = {fix for each in failures for (kind, _), fix in each.fixes.items() if kind == "instead"}
    replacements = [run.name for each in failures for run in each.episode.runs if run.text in fixes]
    aim.add_failure(error, shown, [step for step, _ in steps.most_common()], replacements)
    return list(aim.errors[error])


def _is_named(failure: Failure, text: str) -> bool:
    commands = (failure.run.name, failure.run.text, *failure.fixes.values())
    return any(each and each in text for each in commands) or any(holds_error(text, each) for each in failure.errors)


def _add_reminder(aim: Aim, cited: Sequence[Episode], text: str) -> None:
    said = _sentences_like(text, cited)
    if said and len(said) >= min(2, len(cited) / 2):
        aim.add_reminder(min(said, key=len), [words_of(each) for each in said])


def _sentences_like(text: str, cited: Sequence[Episode]) -> list[str]:
    """From each message, the sentence that shares most with the text, if that is two terms or half of its own."""
    written, found = words_of(text.replace("`", "")).keys(), []  # The user typed names without backticks.
    for episode in cited:
        terms = {sentence: words_of(sentence).keys() for sentence in sentences(episode.message.ask)}
        if shared := {each: len(own & written) for each, own in terms.items() if own & written}:
            best = max(shared, key=shared.__getitem__)
            found += [best] * (shared[best] >= min(2, len(terms[best]) / 2))
    return found


def _holds(episode: Episode, quotes: Sequence[str]) -> bool:
    return any(quote in episode.turn.text for quote in quotes)


def _request_before(episode: Episode, skill: str) -> list[str]:
    """Where the skill had to be typed, the message before is what should have loaded it."""
    return list((episode.previous if episode.previous and episode.turn.command == skill else episode).words)


def _usual_steps(cited: Sequence[Episode], text: str) -> list[str]:
    taken = {(each.unit, run.name) for each in cited for run in each.runs if run.text and step_specificity(run.name)}
    enough = max(2, _USUAL * len({each.unit for each in cited}))
    return sorted(
        name for name, count in Counter(name for _, name in taken).items() if count >= enough and name in text
    )


def _files_changed_together(cited: Sequence[Episode], text: str) -> list[str]:
    """Only where the user did not ask for it: otherwise it is their reminder that should stop."""
    if any(each.turn.kind in _LESSONS for each in cited):
        return []
    edited = {call.target for each in cited for call in each.session.calls if call.writes}
    return [name for name in dict.fromkeys(_CODE.findall(text)) if any(fnmatchcase(path, name) for path in edited)]
