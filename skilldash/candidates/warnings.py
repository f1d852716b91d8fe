"""The safety passes once more, on the text as it would be written. They warn, and change nothing."""

from collections.abc import Iterator

from detection.models import Proposal
from detection.safety import Level, inspect, quotation
from detection.safety.splitting import MAX_WORDS, split_skill
from detection.scope import lost_outside
from ingest.repositories import slashed
from skilldash.asking.page import doubts_in
from skilldash.candidates.controls import patterns_of
from skilldash.review.choices import Choices, scope_of

_SHORTEST_QUOTATION = 16  # A shorter one, such as "run the tests", is anybody's words.


def warnings_for(proposal: Proposal, choices: Choices) -> tuple[str, ...]:
    text = choices.text
    findings = inspect(text)
    warnings = [f"Line {each.line}: {each.message} {each.excerpt}" for each in findings if each.level != Level.FLAG]
    warnings += [
        f"Withheld from the draft because it {reason}: {command}"
        for command, reason in proposal.details.get("withheld", ())
        if command not in text
    ]
    if flagged := [
        f"{each.message.removeprefix('This step ')[:-1]} (line {each.line})"
        for each in findings
        if each.level == Level.FLAG
    ]:
        warnings.append(f"Check before you accept: it {', '.join(flagged)}.")
    if proposal.home == Proposal.Home.SKILL and not proposal.added_to and len(split_skill(text)) > 1:
        warnings.append(f"It has over {MAX_WORDS:,} words, so its later parts go into files of their own.")
    return (*warnings, *doubts_in(proposal, text), *_left_behind(proposal, choices))


def new_warnings(before: str, after: str) -> list[str]:
    """Those that an edit brings into a file."""
    known = {(each.message, each.excerpt) for each in inspect(before)}
    return [f"Line {each.line}: {each.message}" for each in inspect(after) if (each.message, each.excerpt) not in known]


def _left_behind(proposal: Proposal, choices: Choices) -> Iterator[str]:
    """A control leaves alone the lines that the user has edited, and those that are their own instructions."""
    patterns, for_all_projects = patterns_of(proposal), scope_of(proposal, choices) == Proposal.Scope.USER
    said = [each.text for one in patterns for each in one.quotes if for_all_projects or choices.get("unquoted")]
    if not for_all_projects and choices.get("unquoted"):
        said += [each.text for one in patterns for each in one.rules]
    words = [quotation(text).casefold() for text in said if len(text) >= _SHORTEST_QUOTATION]
    lines = enumerate(choices.text.casefold().split("\n"), start=1)
    if numbers := [str(number) for number, line in lines if any(each in line for each in words)]:
        yield f"Your own words are still in line{'s' * (len(numbers) > 1)} {', '.join(numbers)}."
    if not for_all_projects:
        return
    if any(each.project_path and slashed(each.project_path) in slashed(choices.text) for each in patterns):
        yield "The text is for all projects, but still names this project's folder."
    own = (each for each in patterns if each.scope != Proposal.Scope.USER)
    if lost := [literal for each in own for literal in lost_outside(each) if literal not in choices.text]:
        yield f"For all projects, the text loses what only this project has: {'; '.join(lost)}"
