"""Turns where the user had to name the skill, or its steps were done without it: add their words to its description."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from detection.evidence.roles import step_specificity
from detection.refinement.document.commands import step_name
from detection.refinement.instructions import is_english, is_instruction, requests_in
from detection.refinement.lessons import Lesson, LessonKind, safe_text
from detection.refinement.occasions import Occasion, Sign
from detection.refinement.outline import edit_between, named_commands
from detection.refinement.statements import parts_of, terms_of
from detection.safety import quotation
from ingest.errors import UserError
from ingest.installed import Installed, ItemKind
from ingest.installed.description import set_description, written_description
from ingest.steps.programs import command_name, is_look

_PHRASES = 3
_MOST = 0.6  # Of its commands, that a turn must run to have done its job.
_SHORT = 80  # Characters. A longer message is about its details.
_PHRASE = re.compile(r"(?:[\w']+(?:-\w+)*(?: |$)){1,8}")
_GO_AHEAD = re.compile(r"(?i)(?:go ahead|do|don't|never|no|try|use|stop|wait)\b")
_LONGEST_DESCRIPTION = 1024  # The specification's limit.


def trigger_lessons(item: Installed, misses: Sequence[Occasion], ever_run: set[str], needed: int) -> Iterator[Lesson]:
    if not misses or not (item.model_invocable or item.kind == ItemKind.AGENT):
        return
    commands = ever_run | set(filter(_is_a_step, named_commands(item.body)))
    about = terms_of(f"{item.name} {item.description}")
    misses = [each for each in misses if each.sign == Sign.TYPED or _did_its_job(each, commands, about)]
    counts = Counter(term for each in misses for term in terms_of(f"{each.text}\n{each.before}"))
    recurring = {term for term, count in counts.items() if count >= max(2, len(misses) / 3)}
    phrased = [(each, phrase) for each in misses if (phrase := _phrase(each, recurring, about))]
    phrases = _new_phrases([phrase for _, phrase in phrased], f"{item.description} {item.when_to_use}", counts)
    if not phrases:
        return
    evidence = [
        replace(each, text=each.text if phrase in each.text else each.before or each.text) for each, phrase in phrased
    ]
    lesson = Lesson(LessonKind.TRIGGER, f"Trigger on {_listed(phrases)}.", evidence)
    if len(evidence) >= needed and safe_text(lesson, _listed(phrases), item):
        _apply(lesson, item, phrases)
    yield lesson


def _did_its_job(miss: Occasion, commands: set[str], about: set[str]) -> bool:
    """Many skills end in a commit or a test run, and only one whose description says so is for that."""
    own = len(miss.steps) > 1 and any(step_specificity(step_name(each)) == 1 for each in miss.steps)
    described = any(parts_of(step_name(each)) - {"git"} & about for each in miss.steps)
    return len(miss.steps) >= _MOST * len(commands) and (own or described)


def _is_a_step(code: str) -> bool:
    words = code.split()
    return bool(re.match(r"\./|[a-z][\w-]* [\w./-]", code)) and not is_look(command_name(words))


def _phrase(miss: Occasion, recurring: set[str], about: set[str]) -> str:
    """The short request that should have triggered the skill."""
    for text, direct in ((miss.before, miss.direct), (miss.text, False)):
        for request in requests_in(text)[:1] if len(text) <= 3 * _SHORT else ():
            for clause in (request, *re.split(r", | and | then ", request)):
                terms = terms_of(clause)
                usable = _PHRASE.fullmatch(clause) and len(clause) <= 60 and not re.search(r"\d", clause)
                foreign = not is_english(clause) and (direct or bool(terms & about))
                asks = (is_instruction(clause) or foreign) and not _GO_AHEAD.match(clause)
                typical = len(terms & (recurring | about)) * 2 >= len(terms) > 0
                argument = miss.sign == Sign.TYPED and text is miss.text and len(text) <= _SHORT
                if usable and (typical or (direct and len(text) <= _SHORT)) and (asks or argument):
                    return clause
    return ""


def _new_phrases(phrases: list[str], description: str, counts: Counter[str]) -> list[str]:
    """The most typical ones that each bring a word which the description lacks."""
    known, chosen = terms_of(description), []
    repeats = Counter(phrase[0].lower() + phrase[1:] for phrase in phrases)

    def typical(phrase: str) -> tuple[int, int, int]:
        return -repeats[phrase], -sum(counts[term] for term in terms_of(phrase)), len(phrase)

    for phrase in sorted(repeats, key=typical):
        terms = terms_of(phrase)
        if (terms - known or not terms) and phrase.lower() not in description.lower():
            chosen.append(phrase)
            known = known | terms
    return chosen[:_PHRASES]


def _listed(phrases: list[str]) -> str:
    *others, last = (f'"{quotation(phrase)}"' for phrase in phrases)
    return f"{', '.join(others)} or {last}" if others else last


def _apply(lesson: Lesson, item: Installed, phrases: list[str]) -> None:
    written = written_description(item.text) or item.description
    current = written + ("" if written.endswith((".", "。", "!", "?")) else ".")
    lead = "Also use" if re.search(r"(?i)\bwhen", current) else "Use"
    for count in range(len(phrases), 0, -1):
        description = f"{current} {lead} when the user says {_listed(phrases[:count])}."
        if len(description) > _LONGEST_DESCRIPTION:
            continue
        try:
            lesson.options.append([edit_between(item.text, set_description(item.text, description))])
        except UserError as error:
            lesson.held = str(error)
    if not lesson.options:
        lesson.held = lesson.held or "The description has no room left. Shorten it by hand."
