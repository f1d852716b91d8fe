"""Corrections that want something done before or after one of the skill's steps."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from detection.refinement.blanks import with_blanks
from detection.refinement.deeds import Rewrite, follows_anyway, step_name
from detection.refinement.insertion import insert_step, item_of, next_item, with_command
from detection.refinement.mentions import changed, mentions_in
from detection.refinement.outline import Edit, Outline, add_step, has_numbered_steps, marker_of
from detection.refinement.readings import Reading, usual_form, wants_both
from detection.refinement.statements import parts_of, read, terms_of
from detection.safety import code_span, effects
from ingest.steps.programs import is_look
from ingest.steps.purposes import purpose_of
from ingest.text.notions import ASKING, LATER, wants_sooner
from ingest.text.sentences import clauses, first_word, sentences

_AWAITED = re.compile(
    r"(?i)\b(?:don'?t|do not|never) (?P<banned>[^,.;]+?) (?:before|until|without|blindly)\b"
    r"|\bonly (?P<limited>[^,.;]+?) (?:after|once|when)\b|\b(?:before|prior to|then) (?P<later>[^,.;]+)"
)
_OF_THE_MOMENT = re.compile(r"^(?:kill|perl|jobs|touch|git stash|(?:sed|yq) -i)\b|\$\w|…|<id>")
_BEFORE_THE_END = re.compile(r"(?i)\bbefore (?:you )?(?:call|tell|say|declar|report|finish)")
_REPORTS = re.compile(r"(?i)[\W\d]*(?:report|reply|summar|(?:show|tell|give) (?:the user|me))")
_RARE = 3  # Lines of the skill. A word that more of them have points at none.
_PRECEDING = re.compile(r"(?i)\bafter ([^,.;]+)")


def added_command(readings: Sequence[Reading], sentence: str) -> str:
    """What was run in answer to two corrections, or to one whose words, or another's, name it."""
    runs: dict[str, list[tuple[Reading, str]]] = defaultdict(list)
    both = wants_both(readings)
    for reading in readings:
        replaced = both and any(each.old and each.new for each in reading.deed.rewrites)
        for command in reading.deed.added + reading.deed.varied * replaced:
            runs[step_name(with_blanks(command, reading.occasion.ran, reading.skill))].append((reading, command))

    def support(step: str) -> tuple[int, int, int]:
        usual = {term for each in readings for ran in each.occasion.ran for term in parts_of(step_name(ran))}
        own = parts_of(step) - usual or parts_of(runs[step][0][1]) - usual
        named = {each for each in readings if own & each.terms}
        ran = {each for each, _ in runs[step] if not follows_anyway(step) or (each.redoes and step in each.answer)}
        return len(named | ran), len(named), sum(each.deed.added[:1] == [command] for each, command in runs[step])

    wanted = parts_of(without_awaited(re.split(r",? (?:and )?if ", sentence)[0] or sentence))
    wanted = wanted - read(sentence).rejected
    spoken = [step for step in runs if parts_of(step.partition(" ")[2] or step) & wanted]
    spoken = spoken or [
        step for step in runs if terms_of(" ".join(re.findall(r"(?<= --)\w+", runs[step][0][1]))) & wanted
    ]
    step = max(spoken or runs, key=support, default="")
    if not step or support(step)[0] < 2 - bool(spoken):
        return ""
    usual = [each for each in runs if each == step or len({reading for reading, _ in runs[each]}) > 1]
    together = [each for each in usual if each.split()[0] == step.split()[0] and not is_look(each)]
    apart = any(effects(runs[each][0][1]) for each in together if each != step)
    apart = (
        apart or bool(together[2:]) or len({frozenset(reading for reading, _ in runs[each]) for each in together}) > 1
    )
    forms = [_usual_form(each, runs[each], bool(support(each)[1])) for each in ([step] if apart else together)]
    return " && ".join(filter(None, forms))


def _usual_form(step: str, runs: list[tuple[Reading, str]], named: bool) -> str:
    command = usual_form(runs)
    if len(runs) > 1 or all(map(_is_general, command.split())):
        return "" if _OF_THE_MOMENT.search(command) else command
    return step if named and " " in step and all(map(_is_general, step.split())) and not follows_anyway(step) else ""


def _is_general(word: str) -> bool:
    return bool(re.fullmatch(r"[a-zA-Z_:-]+|\./[\w./-]+", word))


def plain_step(command: str) -> str:
    return f"Run {code_span(command)}."


def is_sooner(sentence: str) -> bool:
    """What has to be done before the job is called done comes last."""
    return wants_sooner(_BEFORE_THE_END.sub("", sentence))


def wants_a_rehearsal(readings: Sequence[Reading]) -> bool:
    return any("rehearsal" in each.notions for each in readings) and any(is_sooner(each.text) for each in readings)


def _comes_last(readings: Sequence[Reading]) -> bool:
    return any(_BEFORE_THE_END.search(each.text) for each in readings)


def comes_first(readings: Sequence[Reading], sentence: str, command: str) -> bool:
    if wants_sooner(sentence) or LATER.search(sentence):
        return is_sooner(sentence)
    if _comes_last(readings):
        return False
    task = parts_of(step_name(command).partition(" ")[2])
    if any(task & parts_of(without_awaited(each.text)) and " before " in each.text for each in readings):
        return True
    said = [] if wants_both(readings) else [each for each in readings if wants_sooner(each.text)]
    sooner = sum(each in said or bool(each.deed.added and each.deed.redone) for each in readings)
    return bool(command) and sooner > sum(bool(LATER.search(each.text)) for each in readings)


def awaited_phrases(text: str) -> list[str]:
    """What has to wait: "you push" in "test before you push"."""
    return [found["banned"] or found["limited"] or found["later"] for found in _AWAITED.finditer(text)]


def without_awaited(text: str) -> str:
    return _AWAITED.sub("", text)


def awaited_line(outline: Outline, readings: Sequence[Reading], command: str) -> int | None:
    """The step that has to wait: the one that the words name, that was run again, or that the agent ended on."""
    named = [parts_of(phrase) for each in readings for phrase in awaited_phrases(each.text)]
    scores = _named_lines(outline, named)
    for mention in mentions_in(outline):
        if mention.step != step_name(command) or not scores[mention.line]:
            scores[mention.line] += sum(_weight(each, mention.step) for each in readings)
    return _with_its_staging(outline, _best(scores))


def _with_its_staging(outline: Outline, line: int | None) -> int | None:
    """What is done to files before a commit has to be done before they are staged."""
    purposes = [(each.line, purpose_of(each.step).slug) for each in mentions_in(outline)]
    staged = (one[0] for one, other in pairwise(purposes) if (one[1], other) == ("stage", (line, "commit")))
    return next(staged, line)


def _weight(reading: Reading, step: str) -> float:
    acting = [name for name in map(step_name, reading.occasion.ran) if not is_look(name)]
    spoken_of = len(parts_of(step) & reading.terms) / 4 if step in acting else 0
    return 2 * (step in map(step_name, reading.deed.redone[:1])) + (acting[-1:] == [step]) / 2 + spoken_of


def _named_lines(outline: Outline, named: list[set[str]]) -> dict[int, float]:
    """A word counts most in the name of a command, and then as the verb that opens a step."""
    steps: dict[int, set[str]] = defaultdict(set)
    for mention in mentions_in(outline):
        steps[mention.line] |= (
            parts_of(f"{mention.step} {purpose_of(mention.text).slug}") if " " in mention.text else set()
        )
    common = Counter(term for _, line in outline.body() for term in parts_of(line))
    named = [{term for term in terms if 0 < common[term] <= _RARE} or terms for terms in named]
    scores: dict[int, float] = defaultdict(float)
    for index, line in outline.body():
        opening = {first_word(each) for part in sentences(line) for each in clauses(part)}
        opening = parts_of(" ".join([*opening, *line.removeprefix(marker_of(line)).split()[:3]]))
        if index not in outline.code and not line.startswith(("#", "|")):
            scores[index] += sum(1.5 * bool(terms & opening) + len(terms & parts_of(line)) / 4 for terms in named)
        scores[index] += sum(2 * len(terms & steps[index]) for terms in named)
    return scores


def _best(scores: dict[int, float]) -> int | None:
    return max((index for index in sorted(scores) if scores[index] >= 1), key=scores.__getitem__, default=None)


def steps_before(
    outline: Outline, readings: Sequence[Reading], sentence: str, command: str, rewrites: Sequence[Rewrite]
) -> list[list[Edit]]:
    """A flag that is wanted first makes a rehearsal of the step, which then runs as it is."""
    line = awaited_line(outline, readings, command)
    if line is None:
        return []
    for mention in (each for each in mentions_in(outline) if each.line == line and not command):
        flags = [each for each in rewrites if each.step == mention.step and each.new and not each.old]
        command = changed(mention.text, flags[0]) if flags else ""
    if any(each.step == step_name(command) and each.line < line for each in mentions_in(outline)):
        command = ""
    return _options(outline, line, sentence, command, readings, after=False)


def steps_after(outline: Outline, readings: Sequence[Reading], sentence: str, command: str) -> list[list[Edit]]:
    named = [parts_of(found) for each in readings for found in _PRECEDING.findall(each.text)]
    scores, run = _named_lines(outline, named), _run_lines(outline, readings)
    line = _best({at: score + (at in run) / 2 for at, score in scores.items() if score >= 1})
    if line is not None:  # Of two commands that the words fit, to follow the later is to follow both.
        fitting = (each.line for each in mentions_in(outline) if parts_of(each.text) & set().union(*named))
        line = max([line, *run.intersection(fitting)])
    is_step = line is not None and (
        marker_of(outline.lines[line]) or any(e.line == line and " " in e.text for e in mentions_in(outline))
    )
    redone = sum(bool(each.deed.added and each.deed.redone) for each in readings) > 1
    if (
        not is_step
        and redone
        and not _comes_last(readings)
        and (waiting := awaited_line(outline, readings, command)) is not None
    ):
        return _options(outline, waiting, sentence, command, readings, after=False)
    if line is None and (commit := _commit_made_again(outline, readings)) is not None:
        return _options(outline, commit, sentence, command, readings, after=False)
    if line is None and run and (not has_numbered_steps(outline) or _only_reports_after(outline, max(run))):
        line = max(run)
    if line is None:
        forms = _forms(sentence, command, readings)
        return [[add_step(outline, each)] for each in dict.fromkeys(with_command(*form) for form in forms)]
    return _options(outline, line, sentence, command, readings, after=True)


def _commit_made_again(outline: Outline, readings: Sequence[Reading]) -> int | None:
    """The step that commits, if what the new command wrote then had to be committed too."""
    again = sum("git commit" in map(step_name, each.occasion.steps) for each in readings) > 1
    items = ((at, line.removeprefix(marker_of(line))) for at, line in outline.body() if marker_of(line))
    steps = (at for at, item in items if "commit" in map(first_word, clauses(item)))
    commands = (each.line for each in mentions_in(outline) if each.step == "git commit")
    return _with_its_staging(outline, min([*steps, *commands], default=None)) if again else None


def _only_reports_after(outline: Outline, line: int) -> bool:
    start = item_of(outline.lines, line)
    last = None if start is None else next_item(outline.lines, start)[1]
    return last is not None and next_item(outline.lines, last)[1] is None and bool(_REPORTS.match(outline.lines[last]))


def _run_lines(outline: Outline, readings: Sequence[Reading]) -> set[int]:
    """Those whose commands were run before the corrections, each where the skill first gives it."""
    ran = {step_name(command) for each in readings for command in each.occasion.ran}
    first = {each.text: each for each in reversed(list(mentions_in(outline)))}
    return {each.line for each in first.values() if each.step in ran and " " in each.text}


def _options(
    outline: Outline, line: int, sentence: str, command: str, readings: Sequence[Reading], *, after: bool
) -> list[list[Edit]]:
    forms = _forms(sentence, command, readings, in_code=line in outline.code)
    return [[insert_step(outline, line, *form, after=after)] for form in forms]


def _forms(sentence: str, command: str, readings: Sequence[Reading], *, in_code: bool = False) -> list[tuple[str, str]]:
    """The fullest first. A command alone cannot say that the user wants to be asked."""
    alone = bool(command) and not any(ASKING in each.notions for each in readings)
    bare = [("" if in_code else plain_step(command), command)] * alone
    full = [] if alone and in_code and command in sentence else [(sentence, command)]
    return list(dict.fromkeys([*full, *bare, (sentence, "")]))
