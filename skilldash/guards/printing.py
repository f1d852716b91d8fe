"""A guard's backtest in a terminal."""

from collections.abc import Iterator

from detection.guards.drafts import chosen_guard
from detection.models import Proposal
from detection.usefulness import counted
from ingest import clock
from ingest.errors import UserError
from skilldash.review.choices import Choices
from skilldash.terminal import one_line


def backtest_lines(proposal: Proposal, choices: Choices) -> Iterator[str]:
    try:
        guard, calls = chosen_guard(proposal, choices.fields)
    except UserError:  # The plan says why.
        return
    yield f"It {'stops the call' if guard.mode == 'stop' else 'only reminds the agent'}; --mode changes that."
    yield f"Backtest: it matches {counted(len(calls), 'past call')}."
    for title, succeeded in (("Succeeded", True), ("Failed, or did not run", False)):
        if some := [each for each in calls if each.succeeded == succeeded]:
            yield f"{title} ({len(some)}):"
            yield from (f"  {clock.local_date(each.at)}  {one_line(each.command)[:100]}" for each in some)
