"""Whether corrections forbid what a passage orders, or only a part of it."""

import re
from collections import Counter

from detection.refinement.amendments.candidates import Case
from detection.refinement.document.commands import Command
from detection.refinement.document.tree import Node
from detection.refinement.statements import LENGTH, gist_of, parts_of
from ingest.steps.purposes import purpose_of
from ingest.text.notions import notion_words

_BAN = re.compile(
    r"(?i)\b(?:do not|don'?t|never|no need (?:to|for)|no(?: more)?|skip|stop|quit|avoid|drop|lose|cut|leave out) "
    r"((?:(?! and )[^,;.!?]|\.\w)+)"
)
_ONLY = re.compile(r"(?i)(?:^|[.,] )only (\w+)")
_CONDITION = re.compile(r"(?i)\b(?:if|when|unless|twice|while)\b")
_CONDITIONAL = re.compile(r"(?i)\b(?:if|when|unless) (?!you\b)(.+)")
_ONLY_IF = re.compile(r"(?i)(?:^|[.,] )only (?:if|when) (?!I\b|asked)")
_SKIP = r"(?:don'?t run|skip(?: the)?|drop the|stop running|never run)"
_OMITTING = ("skip", "skipping", "forget", "forgetting", "omit", "omitting", "leave", "ignore", "ignoring")
_ANY_DEED = gist_of("touch open alone bother step thing yourself plain command script section bit future anymore ever")


def bans_in(text: str) -> list[str]:
    return _BAN.findall(text)


def are_narrower(node: Node, case: Case) -> bool:
    """They name what the passage lacks, as "never force push" and "do not push to main" leave pushing alone."""
    stated = frozenset().union(*(case.skill.terms.get(each, frozenset()) for each in (*node.walk(), *node.ancestors())))
    bans = [ban for each in case.readings for ban in bans_in(each.text) if gist_of(ban) & stated - _ANY_DEED]
    if any(ban.lower().partition(" ")[0] in _OMITTING for ban in bans):
        return True  # "Do not skip the tests."
    if any(gist_of(only) & _verbs_of(node) for each in case.readings for only in _ONLY.findall(each.text)):
        return True  # "Only format what you touched."
    if any(_ONLY_IF.search(each.text) for each in case.readings):
        return True  # "Only if they order it."
    conditions = (gist_of(found[1]) for each in bans if (found := _CONDITIONAL.search(each)))
    if any(each & case.usual_terms - stated for each in conditions):
        return True  # "Do not merge when the checks are red."
    lacking = [_lacking(each, stated) for each in bans]
    again = Counter(term for each in lacking for term in each)
    if any(all(term in each.terms for each in case.readings) for term in again):
        return True
    undone = case.about(node).get("undone", 0) >= 0.5
    return len(bans) > 1 and all(lacking) and (max(again.values()) > 1 or (len(bans) > 2 and not undone))


def _verbs_of(node: Node) -> frozenset[str]:
    return gist_of(" ".join(purpose_of(each.step).slug for each in node.commands))


def _lacking(ban: str, stated: frozenset[str]) -> set[str]:
    explained = parts_of(" ".join(word for each in stated for word in notion_words(each, ban)))
    words = {term for term in parts_of(ban) if term.isalnum()} - stated - explained - _ANY_DEED - {LENGTH}
    return words | {"if"} if _CONDITION.search(ban) else words


def skipping(step: str, case: Case) -> float:
    """The share of them that say to skip a command, by its name."""
    pattern = re.compile(rf"(?i)\b{_SKIP} `?(?:\./)?{re.escape(step.removeprefix('./'))}(?![\w-]| -\w{{2}}| --)")
    return case.share(lambda each: pattern.search(each.text))


def skipped_commands(case: Case) -> list[Command]:
    return [each for each in case.skill.root.commands if each.words[1:] and skipping(each.step, case)]


def any_ban(case: Case) -> bool:
    return any(_BAN.search(each.text) or each.said.rejected or each.repairs for each in case.readings)
