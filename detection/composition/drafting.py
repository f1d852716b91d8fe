"""The file of a composed agent."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from detection.composition.groups import Group
from detection.composition.work import EDITING_TOOLS
from detection.drafting.environment import render
from detection.safety import make_safe, quotation, slug
from detection.safety.markdown import write_frontmatter
from detection.safety.names import free_name
from ingest.activations import short_name
from ingest.text.sentences import uncapitalised

_LONGEST_SENTENCE = 240
_LONGEST_SUMMARY = 300
_WHEN = re.compile(
    r"(?:(?:Use|Invoke|Apply|Trigger)s?|This skill should be used)(?: \w+){0,2}? "
    r"((?:when(?:ever)?|after|before|if|for) .+)"
)
_CLAUSE_END = re.compile(r"[;:] | [-–—] |, (?:including|such as|e\.g\.) | \(")


@dataclass(frozen=True)
class Step:
    skill: str
    purpose: str  # Both are from its description, and empty where that has no short sentence for them.
    occasion: str  # With its conjunction: "after changing a page".
    milestone: str = ""  # The command whose success ends it.


def agent_name(order: Sequence[str], taken: Collection[str]) -> str:
    """`plan-then-review` for two skills; for more, the first and the last."""
    first, last = slug(short_name(order[0])), slug(short_name(order[-1]))
    return free_name(f"{first}-{'then' if len(order) == 2 else 'to'}-{last}" if first and last else "skills", taken)


def step_of(skill: str, description: str, *, when_to_use: str = "", milestone: str = "") -> Step:
    first, *rest = _sentences(description)
    occasions = (found[1] for each in (first, *rest, *_sentences(when_to_use)) if (found := _WHEN.match(each)))
    return Step(skill, f"{first}." if first and not _WHEN.match(first) else "", next(occasions, ""), milestone)


def description_of(steps: Sequence[Step]) -> str:
    """The work starts as the first skill's does, so that one's occasion is the agent's."""
    *earlier, last = (step.skill for step in steps)
    purposes = [step.purpose.removesuffix(".") for step in steps]
    summary = ", then ".join([purposes[0], *map(uncapitalised, purposes[1:])])
    if not all(each and each.isascii() for each in purposes) or len(summary) > _LONGEST_SUMMARY:
        summary = f"Takes a task through the skills {', '.join(earlier)} and then {last}"
    when = f"{steps[0].occasion}, if" if steps[0].occasion else "when a task needs each of these steps and"
    return f"{summary}. Use {when} the whole job can be handed over."


def draft_agent(name: str, group: Group, steps: list[Step], tools: list[str]) -> str:
    # Without `tools` an agent gets them all, so one that was seen to use none may at least read.
    fields = {
        "name": name,
        "description": description_of(steps),
        "skills": list(group.order()[0]),
        "tools": ", ".join(tools or ["Read"]),
    }
    context = {
        "steps": steps,
        "edits": not EDITING_TOOLS.isdisjoint(tools),
        "milestones": list(dict.fromkeys(step.milestone for step in steps if step.milestone)),
    }
    return make_safe(render("agent.md.j2", frontmatter=write_frontmatter(fields), **context)).text


def _sentences(text: str) -> list[str]:
    """One that is too long is cut at its first aside, or else left empty."""
    whole = [quotation(each).rstrip(".。") for each in re.split(r"(?<=[.!?]) (?=[A-Z])|(?<=。)", text)]
    cut = [each if len(each) <= _LONGEST_SENTENCE else _CLAUSE_END.split(each)[0] for each in whole]
    return [each if len(each) <= _LONGEST_SENTENCE and each.count("`") % 2 == 0 else "" for each in cut]
