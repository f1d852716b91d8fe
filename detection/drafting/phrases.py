"""Small pieces of English that the parts of a draft share."""

import re
from collections.abc import Iterable

from detection.evidence.corpus import TEST_EDIT
from detection.evidence.roles import role_of
from detection.patterns import Action
from detection.safety import code_span, quotation
from ingest.text.sentences import capitalised
from ingest.text.tokens import is_unspaced

_PLAIN_STEPS = {
    "edit": "edit the code",
    TEST_EDIT: "add or update the tests",
    "read": "read the code concerned",
    "search": "search for where it is used",
    "write": "write the new files",
    "write a test": "write a test that fails",
    "run": "run the project's checks",
}


def listed(items: Iterable[str], conjunction: str = "and") -> str:
    *first, last = list(dict.fromkeys(items)) or [""]
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def spans(texts: Iterable[str], conjunction: str = "and") -> str:
    return listed(map(code_span, texts), conjunction)


def quoted(texts: Iterable[str], conjunction: str = "or") -> str:
    return listed((f'"{quotation(text)}"' for text in texts), conjunction)


def sentence(text: str) -> str:
    """With a capital, unless it opens with a name that has to keep its spelling."""
    if re.match(r"[^\W\d_]+(?:'\w+)?[ ,]", text):
        text = capitalised(text)
    return text if text.endswith((".", "?", "!", "。", "…")) else text + ("。" if is_unspaced(text[-1:]) else ".")


def doing(action: Action) -> str:
    """What a step does, as an order. Empty for a command whose purpose is not known."""
    if role_of(action.name).slug == "switch" and "<" not in action.command and action.command:
        return f"switch to {code_span(action.command.split()[-1])}"
    if action.command:
        return role_of(action.name).phrase
    if action.files:
        verb = "create" if action.name.startswith("write") else action.name.partition(" ")[0]
        return f"{verb} {spans(action.files)}"
    if action.name.startswith("skill "):
        given = f" with {code_span(action.arguments)}" if action.arguments else ""
        return f"run the {code_span(action.name.partition(' ')[2])} skill{given}"
    if action.name.startswith("delegate "):
        return f"hand the work to the {code_span(action.name.partition(' ')[2])} agent"
    return _PLAIN_STEPS.get(action.name) or f"call {code_span(action.name)}"
