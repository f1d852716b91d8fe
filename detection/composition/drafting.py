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

_LONGEST_PURPOSE = 160


@dataclass(frozen=True)
class Step:
    skill: str
    purpose: str  # Empty where its file is missing.


def agent_name(order: Sequence[str], taken: Collection[str]) -> str:
    """`plan-then-review` for two skills; for more, the first and the last."""
    first, last = slug(short_name(order[0])), slug(short_name(order[-1]))
    return free_name(f"{first}-{'then' if len(order) == 2 else 'to'}-{last}" if first and last else "skills", taken)


def purpose_of(description: str) -> str:
    """Its first sentence, if that is short and says what the skill does."""
    sentence = quotation(re.split(r"(?<=[.!?]) (?=[A-Z])|(?<=。)", description)[0]).rstrip(".。")
    return f"{sentence}." if sentence and len(sentence) <= _LONGEST_PURPOSE else ""


def description_of(order: Sequence[str]) -> str:
    *earlier, last = order
    both = "both" if len(order) == 2 else "all of them"
    return (
        f"Takes a task through the skills {', '.join(earlier)} and then {last}. "
        f"Use when one self-contained task needs {both}, from start to finish."
    )


def draft_agent(name: str, group: Group, steps: list[Step], tools: list[str]) -> str:
    order = [step.skill for step in steps]
    # Without `tools` an agent gets them all, so one that was seen to use none may at least read.
    fields = {
        "name": name,
        "description": description_of(order),
        "skills": order,
        "tools": ", ".join(tools or ["Read"]),
    }
    context = {"steps": steps, "in_order": group.order()[1], "sessions": group.count}
    return make_safe(render("agent.md.j2", frontmatter=write_frontmatter(fields), **context)).text
