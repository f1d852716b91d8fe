"""What keeps a text from being written at all: the client or the specification would not take it."""

from collections.abc import Iterator
from typing import Any

from detection.safety.markdown import read_frontmatter, split_frontmatter

MAX_DESCRIPTION = 1024


def skill_problems(text: str, name: str) -> list[str]:
    """`name` is that of the skill's folder."""
    try:
        fields = read_frontmatter(text)
    except ValueError as error:
        return [str(error)]
    problems = list(_field_problems(fields, name))
    if not split_frontmatter(text)[1].strip():
        problems.append("The skill has no instructions below its frontmatter.")
    return problems


def rule_problems(text: str) -> list[str]:
    return [] if text.strip() else ["The rule has no text."]


def _field_problems(fields: dict[Any, Any], name: str) -> Iterator[str]:
    if fields.get("name") != name:
        yield f"The frontmatter's name must be {name}, like the skill's folder."
    description = fields.get("description")
    if not isinstance(description, str) or not description.strip():
        yield "The frontmatter needs a description: it is all that the model sees before it loads the skill."
    elif len(description) > MAX_DESCRIPTION:
        yield f"The description has {len(description):,} characters; the limit is {MAX_DESCRIPTION:,}."
    metadata = fields.get("metadata", {})
    if not isinstance(metadata, dict) or not all(isinstance(value, str) for value in metadata.values()):
        yield "metadata may hold only text values. Put quotes around numbers."
