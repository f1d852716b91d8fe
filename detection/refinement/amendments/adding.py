"""A step that is missing, and where it goes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby

from detection.refinement.amendments.candidates import Candidate, Case, Kind
from detection.refinement.amendments.contradiction import says_otherwise
from detection.refinement.amendments.placing import slot_for
from detection.refinement.amendments.variants import halves, placeholder
from detection.refinement.document.commands import Command, step_name, words_in
from detection.refinement.document.rearranging import indent_of, inserted
from detection.refinement.document.tree import Node, Part
from detection.refinement.readings import Reading
from detection.refinement.statements import gist_of, parts_of, read
from detection.refinement.weights import Cues
from detection.refinement.wording import as_step
from detection.safety import code_span
from ingest.installed.frontmatter import line_ending
from ingest.steps.alternatives import goes_back, mends, undoes
from ingest.steps.programs import is_look
from ingest.steps.purposes import purpose_of
from ingest.text.notions import wants_sooner

_FOLLOWS_ANYTHING = ("stage", "commit", "amend", "push", "test", "build", "typecheck", "check")
_OF_THE_MOMENT = re.compile(
    r"^git checkout \S+/|^(?:kill|perl|jobs|touch|git (?:stash|restore|reset|checkout --|commit .*--amend)|echo"
    r"|printf|cat|(?:sed|yq) -i)\b|…"
)
_SAYS_NOTHING = re.compile(r'(?:^| )(?:-[ce]|[^-\s]\S*) "<text>"')  # All that it does is in the text.
_REVIVES = re.compile(r"\b(?:restore|reopen|recover|un(?!it)\w+)\b")
_PLAIN = re.compile(r"[a-zA-Z_:-]+|\./[\w./-]+|.*<.*>.*")
_BANS = re.compile(r"(?:No|Never|Avoid|Leave|Show me|Do not(?! forget| skip)) ")
_GOOD = 0.4


@dataclass(frozen=True)
class Addition:
    commands: tuple[str, ...]  # None, for a step that is only said.
    places: dict[Reading, int]  # Where it was run in each answer.


def candidates(case: Case) -> Iterator[Candidate]:
    additions = [each for each in _additions(case) if _is_asked_for(each, case)]
    if (
        case.sentence
        and not _BANS.match(case.sentence)
        and not says_otherwise(case)
        and not any(_is_what_was_said(each, case) for each in additions)
    ):
        additions.append(Addition((), {}))
    for addition in additions:
        redone = [command for each in case.readings for command in _redone(each, addition)]
        if not (slot := slot_for(addition.commands, redone, case)):
            continue
        sentence = as_step(case.sentence * (not addition.commands or case.phrasing.quality >= _GOOD), addition.commands)
        yield Candidate(
            Kind.ADD,
            _cues(addition, case) if addition.commands else _of_a_sentence(case),
            sentence,
            partial(_drafts, *slot, sentence, addition.commands),
            slot[0].children[max(0, slot[1] - 1)],
            gist=addition.commands or Kind.RULE,
            steps=addition.commands,
            mined=tuple(map(code_span, addition.commands)),
            is_outright=_is_outright(addition, case),
        )


def _additions(case: Case) -> Iterator[Addition]:
    runs: dict[str, dict[Reading, int]] = defaultdict(dict)
    for reading in case.readings:
        for at, run in enumerate(reading.then):
            runs[step_name(_with_blanks(run, reading))].setdefault(reading, at)
    found = [Addition((_usual_form(places),), places) for places in runs.values()]
    found = [each for each in found if _can_stand(each.commands[0], case) and not _only_repairs(each, case)]
    undone = [each for each in found if any(undoes(other.commands[0], each.commands[0]) for other in found)]
    found = [each for each in found if each not in undone]  # Half of a pair would leave things as they should not be.
    yield from (
        each for each in found if not (goes_back(each.commands[0]) and any(_redone(one, each) for one in each.places))
    )
    for one in found:
        for other in found:
            following = {each: at for each, at in one.places.items() if other.places.get(each) == at + 1}
            named = case.naming(set(words_in(other.commands[0])[:3]) - set(words_in(one.commands[0])))
            if len(following) > 1 and (goes_back(one.commands[0]) or named > 0.5):
                yield Addition(one.commands + other.commands, following)


def _can_stand(command: str, case: Case) -> bool:
    """An `<id>` that is not the skill's own placeholder stands for something that only that session had."""
    foreign = "<id>" in command and "<id>" not in case.skill.text
    return bool(command) and not (foreign or _OF_THE_MOMENT.search(command) or _SAYS_NOTHING.search(command))


def _is_asked_for(addition: Addition, case: Case) -> bool:
    """What nobody names may be a repair, or the agent's way of checking its work."""
    new = " ".join(word for command in addition.commands for word in words_in(command) if word not in case.words_run)
    named = case.share(lambda each: gist_of(new or addition.commands[0]) & each.terms)
    step = step_name(addition.commands[0])
    works = not (purpose_of(step).check or is_look(step) or _REVIVES.search(step))
    redone = case.share(lambda each: _redone(each, addition)) > 0.5
    always = len(addition.places) == len(case.readings)
    starts_over = any(each.is_out_of_order for each in case.readings)
    return bool(named) or (not starts_over and ((always and works) or (redone and not _REVIVES.search(step))))


def _is_outright(addition: Addition, case: Case) -> bool:
    """It is all that kept being new, and the user names it, or wants it sooner and had the work redone."""
    new = Counter(_with_blanks(run, each) for each in case.readings for run in each.fresh if not case.skill.has(run))
    steps = Counter(map(step_name, new.elements()))
    alone = {run for run in new if steps[step_name(run)] > 1} == set(addition.commands)
    redone = all(_redone(each, addition) for each in case.readings) and any(each.is_timed for each in case.readings)
    return alone and (redone or case.proves(words_in(" ".join(addition.commands))))


def _is_what_was_said(addition: Addition, case: Case) -> bool:
    """Then the sentence alone would say less. A check that follows an edit is not the edit."""
    command = addition.commands[0]
    step = step_name(command)
    words = (word for word in words_in(command) if not (purpose_of(step).check and "." in word))
    new = parts_of(" ".join(word for word in words if word not in case.words_run))
    return (
        len(addition.places) > 1
        and bool(new & parts_of(case.sentence))
        and not (is_look(step) or purpose_of(step).slug in ("lint", "build"))
    )


def _only_repairs(addition: Addition, case: Case) -> bool:
    """A removal is a step of its own only where it is wanted first."""
    undone = any(undoes(addition.commands[0], run) for each in case.readings for run in each.ran)
    return undone or (mends(addition.commands[0]) and not case.share(lambda each: wants_sooner(each.text)))


def _with_blanks(run: str, reading: Reading) -> str:
    return " ".join(reading.with_blanks(word) for word in words_in(run))


def _usual_form(places: dict[Reading, int]) -> str:
    """A word that no other run has gives way to a placeholder. One run will do if its words are all plain."""
    runs = [words_in(_with_blanks(each.then[at], each)) for each, at in places.items()]
    counts = Counter(word for run in runs for word in set(run))
    typical = max(runs, key=lambda run: (sum(counts[word] - 1.5 for word in run), runs.count(run)))
    if not runs[1:]:
        return " ".join(typical) if all(_PLAIN.fullmatch(word) for word in typical) else ""
    words = (
        word if counts[word] > 1 else placeholder(word, counts)
        for word in typical
        if counts[word] > 1 or word[0] != "-"
    )
    return " ".join(word for word, _ in groupby(words))


def _cues(addition: Addition, case: Case) -> Cues:
    command, last = addition.commands[0], addition.commands[-1]
    step = step_name(command)
    new = [word for word in words_in(command) if word not in case.words_run]
    own = [each for run in addition.commands for each in case.skill.commands_for(run)]
    return {
        "seen": len(addition.places) / len(case.readings),
        "seen twice": len(addition.places) > 1,
        "timed": case.share(lambda each: each.is_timed),
        "seen first": case.share(lambda each: addition.places.get(each) == 0),
        "a new step": case.share(lambda each: step in each.new_steps),
        "new named": case.naming(new),
        "new rejected": case.rejecting(new),
        "in the sentence": bool(parts_of(" ".join(new)) & parts_of(case.sentence)),
        "work redone after it": case.share(lambda each: _redone(each, addition)),
        "one of its own": any(
            halves(words_in(command)) <= halves(each.words) or len(words_in(command)) == len(each.words) for each in own
        ),
        "another form of its own": bool(own),
        "a rehearsal": case.wants_a_rehearsal,
        "one of its own steps": any(each.step == step for each in case.skill.root.commands),
        "a repair": mends(command),
        "as well": case.wants_both,
        "a look": is_look(step),
        "follows anything": purpose_of(step).slug in _FOLLOWS_ANYTHING,
        "two commands": command != last,
        "second is new": command != last and case.share(lambda each: step_name(last) in each.new_steps),
        "second is named": command != last
        and case.naming(set(words_in(last)) - case.words_run - set(words_in(command))),
    }


def _of_a_sentence(case: Case) -> Cues:
    terms, said = gist_of(case.sentence), read(case.sentence)
    return {
        "only said": 1,
        "said well": case.phrasing.quality,
        "said as a ban": bool(said.rejected - said.wanted),
        "said, of what the skill lacks": min(2, len(terms & case.usual_terms - case.skill.spread.keys())),
        "said, of what the skill has": min(2, max(case.sentence_pulls.values(), default=0)),
    }


def _redone(reading: Reading, addition: Addition) -> list[Command]:
    """The skill's command that was run next."""
    rest = reading.then[addition.places[reading] + len(addition.commands) :] if reading in addition.places else []
    return next(filter(None, map(reading.skill.commands_for, rest)), [])


def _drafts(parent: Node, at: int, sentence: str, commands: Sequence[str]) -> Iterator[str]:
    command = " && ".join(commands)
    if parent.part == Part.CODE:
        reason = sentence.partition(f": `{command}`")[0] if sentence.endswith(f": `{command}`.") else ""
        newline = line_ending(parent.source) + indent_of(parent.children[0])
        yield from (
            inserted(parent, at, each) for each in [f"# {reason}.{newline}{command}"] * bool(reason) + [command]
        )
    else:
        yield from (inserted(parent, at, each) for each in (sentence, as_step("", commands)) if each)
