"""The file of a composed agent."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from detection.composition.groups import Group
from detection.drafting.environment import render
from detection.safety import make_safe, quotation, slug
from detection.safety.markdown import write_frontmatter
from detection.safety.names import free_name
from ingest.activations import short_name

_LONGEST_SENTENCE = 160
_WHEN = re.compile(r"(?:Use|Invoke|Apply)(?: \w+){0,2} when(?:ever)? (.+)")


@dataclass(frozen=True)
class Step:
    skill: str
    purpose: str  # Both are from its description, and empty where that has no short sentence for them.
    occasion: str


def agent_name(order: Sequence[str], taken: Collection[str]) -> str:
    """`plan-then-review` for two skills; for more, the first and the last."""
    first, last = slug(short_name(order[0])), slug(short_name(order[-1]))
    return free_name(f"{first}-{'then' if len(order) == 2 else 'to'}-{last}" if first and last else "skills", taken)


def step_of(skill: str, description: str) -> Step:
    sentences = [quotation(each).rstrip(".。") for each in re.split(r"(?<=[.!?]) (?=[A-Z])|(?<=。)", description)]
    short = [each if len(each) <= _LONGEST_SENTENCE else "" for each in sentences]
    occasions = (found[1] for each in short if (found := _WHEN.match(each)))
    return Step(skill, f"{short[0]}." if short[0] and not _WHEN.match(short[0]) else "", next(occasions, ""))


def description_of(steps: Sequence[Step]) -> str:
    """The work starts as the first skill's does, so that one's occasion is the agent's."""
    *earlier, last = (step.skill for step in steps)
    whole = f"the whole task, through to {last}, can be handed over"
    when = f"{steps[0].occasion}, and {whole}" if steps[0].occasion else f"{earlier[0]} applies and {whole}"
    return f"Takes a task through the skills {', '.join(earlier)} and then {last}. Use when {when}."


def draft_agent(name: str, group: Group, steps: list[Step], tools: list[str]) -> str:
    order = [step.skill for step in steps]
    # Without `tools` an agent gets them all, so one that was seen to use none may at least read.
    fields = {
        "name": name,
        "description": description_of(steps),
        "skills": order,
        "tools": ", ".join(tools or ["Read"]),
    }
    context = {"steps": steps, "in_order": group.order()[1], "sessions": group.count}
    return make_safe(render("agent.md.j2", frontmatter=write_frontmatter(fields), **context)).text
