"""The fifth safety pass: in a project that uses GSD, a draft names the commands that do related work."""

import re
from collections.abc import Mapping

_MOST = 3
_STEM = 5
_COMMON = {"the", "and", "for", "with", "this", "that", "from", "when", "use", "gsd", "project", "asked", "all", "run"}


def name_gsd_commands(body: str, subject: str, commands: Mapping[str, str]) -> str:
    """`subject` says what the draft is about. `commands` gives the description of each one that is installed."""
    wanted = _stems(subject)
    scores = {
        name: 2 * len(wanted & _stems(name)) + len(wanted & _stems(description))
        for name, description in commands.items()
        if re.fullmatch(r"gsd:[\w:-]+", name)
    }
    related = sorted((name for name, score in scores.items() if score >= 2), key=lambda name: (-scores[name], name))
    if not related:
        return body
    names = ", ".join(f"`/{name}`" for name in related[:_MOST])
    return f"{body.rstrip()}\n\n## Related GSD commands\n\nFor work that belongs to a GSD phase, see {names}.\n"


def _stems(text: str) -> set[str]:
    words = set(re.findall(r"[^\W_]{3,}", text.casefold())) - _COMMON
    return {word.removesuffix("s")[:_STEM] for word in words}
