"""What the agent is to ask the user, or to show them, before a step."""

import re
from collections import Counter

from detection.refinement.amendments.candidates import Case
from detection.refinement.document.tree import Node
from detection.refinement.instructions import as_sentence, requests_in
from ingest.text.notions import ASKING, notions_in
from ingest.text.sentences import sentences

_SEEING = r"(?:show(?:ing)?(?: me)?|give me|tell me|see(?:ing)?|read(?:ing)?|review|look at|eyeball|list)"
_SEES = re.compile(rf"(?i)\b{_SEEING}\b")
_SEES_WHAT = re.compile(
    rf"(?i)\b{_SEEING} ((?:the|both|what(?! you)|who|which|how) (?:(?!and |or )[a-z'-]+ ){{0,5}}?[a-z'-]+"
    r"(?: and how (?:many|much|long)(?: [a-z]+s)?)?)(?=$|[,.!?]| (?:and|before|first|then|so|yet)\b)"
)
_ONLY_SOME = re.compile(
    r"(?i)\b(?:(?:over|above|(?:more|bigger|larger) than) \W?\d|majors?|unless(?! I\b)|except|prod)"
)
_WHICH = re.compile(r"(?i)ask (?:me )?(?:which|where|who|whether|how (?:many|much))\b")
_OF_THAT_DAY = re.compile(r"(?i)^(?:you|that|whoa|and|no)\b|\b(?:those|these|like that|was)\b|\d{3,} (?:was|is)")


def opening_for(step: Node, case: Case) -> str:
    """With the thing that the user most often wanted to see."""
    wanted = Counter(found.lower() for each in case.readings for found in _SEES_WHAT.findall(each.text))
    if wanted:
        thing = case.safe(max(wanted, key=wanted.__getitem__))
        return f"{'Show' if thing.startswith(('the ', 'both ', 'what changed')) else 'Tell'} me {thing}"
    if not any(_SEES.search(each.text) for each in case.readings):
        return "Ask me"
    return "Show me the text" if "posting" in notions_in(step.own) else "Show me what you will do"


def own_question(case: Case) -> str:
    """The user's own words, where they say what to ask, or in which cases."""
    said = [each for one in case.readings for each in (*requests_in(one.text), *sentences(one.text.rstrip(".!")))]
    asking = [each for each in said if ASKING in notions_in(each) and not _OF_THAT_DAY.search(each)]
    own = (each for each in asking if _WHICH.match(each) or _ONLY_SOME.search(each))
    return case.safe(as_sentence(found)) if (found := next(own, "")) else ""
