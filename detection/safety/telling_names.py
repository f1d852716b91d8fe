"""Names that say when a skill applies, for agents that show their model nothing else of it."""

import re
from collections.abc import Iterable, Iterator

from detection.safety.names import slug
from ingest.clients import CLIENTS
from ingest.text.lexicon import word_set

_EMPTY_WORDS = word_set("""
    a an the this that it its my our your me us to of for in on with and or please can you is are asked asks
    user users says use used when whenever has have been was were request mentions""")
_GENERAL_WORDS = word_set("""
    run do go make fix check checks change changes routine task tasks job work workflow helper helpers tool
    tools util utils skill request step steps usual standard common misc stuff thing things new all project code""")
_OCCASION = re.compile(r"(?i)\b(when|before|after)(?:ever)? (.+?)(?:[.;,](?:\s|$)| or |$)")
_TELLING = 2  # Words: what is done, and to what or when.
_ADDED = 4


def vague_name(name: str, description: str, clients: Iterable[str]) -> str:
    """A warning, if one of these agents would have too little to go by."""
    blind = [CLIENTS[each].name for each in clients if not CLIENTS[each].setup.shows_descriptions]
    if not blind or not is_vague(name) or _is_the_request(name, description):
        return ""
    better = telling_name(name, description)
    advice = f"Try {better}." if better else "Name the job and its occasion, as in lint-python-before-commit."
    return (
        f"{' and '.join(blind)} shows its model only a skill's name, and {name} hardly says when it applies. {advice}"
    )


def is_vague(name: str) -> bool:
    """A name in a script without Latin letters is not judged."""
    words = set(slug(name).split("-")) - _EMPTY_WORDS - _GENERAL_WORDS
    return name.isascii() and sum(not word.isdecimal() for word in words) < _TELLING


def telling_name(name: str, description: str) -> str:
    """The name with an occasion that the description gives. Empty if none helps."""
    own = [word for word in slug(name).split("-") if not word.isdecimal()]
    for joint, words in _occasions(description):
        added = [word for word in words if word not in own][:_ADDED]
        if added and not is_vague(better := slug("-".join([*own, joint, *added]))):
            return better
    return ""


def _is_the_request(name: str, description: str) -> bool:
    """`commit-changes` says all there is to say of a skill for "commit the changes"."""
    return any(len(words) >= _TELLING and {*words} <= {*name.split("-")} for _, words in _occasions(description))


def _occasions(description: str) -> Iterator[tuple[str, list[str]]]:
    """Each with the word that would join it to a name."""
    for joint, text in _OCCASION.findall(description):
        words = [word for word in dict.fromkeys(slug(text).split("-")) if word and word not in _EMPTY_WORDS]
        yield "to" if re.search(r"(?i)\bask(?:ed|s) to\b", text) else joint.lower(), words
