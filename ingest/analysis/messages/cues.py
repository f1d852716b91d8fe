"""The cues of a message: how it arrived, what it answers, its shape, its phrases and what happened next."""

import re
from collections.abc import Iterator

from ingest.analysis.messages.exchanges import Exchange
from ingest.analysis.messages.replacements import rewritten
from ingest.pasting import without_marked
from ingest.text.cues import phrase_cues
from ingest.timeline import TurnData
from ingest.vocabulary import Arrival, Outcome, Tool

_READ = 500  # A correction says so early; what follows is detail or pasted text.
_NOT_OWN_WORDS = re.compile(r"```.*?(?:```|\Z)|^[ \t]*>[^\n]*|https?://\S+", re.DOTALL | re.MULTILINE)
_ERROR_OUTPUT = (
    "Traceback",
    "panic:",
    "FAIL",
    "ERROR",
    "rror:",
    "rror[",
    "rror TS",
    "Exception",
    "fatal:",
    "exit code",
)
_REVIEW = re.compile(
    r"review(?:er)? (?:comment|feedback|says|said|found)|(?:pr|code|another|next|more) (?:review|comment|feedback)"
    r"|(?:high|medium|low) severity|suggested change|nit:|レビュー"
)
_PLACE_IN_CODE = re.compile(r"\n\W{0,4}[\w./-]+\.\w+(?::| lines? |#l)\d")
_UNDOING = ("git revert", "git restore", "git reset", "git checkout -- ", "git checkout HEAD", "git rm")


def find_cues(exchange: Exchange) -> set[str]:
    text = exchange.turn.text
    own = without_marked(text, exchange.turn.pasted)
    if "```" in own or ">" in own or "://" in own:
        own = _NOT_OWN_WORDS.sub(" ", own[: 3 * _READ]).strip()
    own = own[:_READ]
    cues = {*phrase_cues(own), *_shape(text, own)}
    if answered := exchange.answered:
        cues.update(_arrival(exchange), _answered(answered), _sequel(exchange.turn, answered))
    else:
        cues.add("nothing-to-correct")
    if {"opens-no", "after-question"} <= cues:
        cues.remove("opens-no")  # It declines an offer.
    if "assertion" in cues and cues & {"question", "opens-request", "opens-yes", "opens-next", "pasted"}:
        cues.remove("assertion")
    return cues.union(_combinations(cues))


def _combinations(cues: set[str]) -> Iterator[str]:
    """A word that would be lost in a long message is the whole point of a short one."""
    if "short" in cues and not cues & {"question", "opens-yes", "opens-next"}:
        if cues & {"instead", "undo", "wrong", "restated"}:
            yield "short-objection"
        if cues & {"after-interruption", "after-refusal"}:
            yield "short-after-stop"
        if "broken" in cues and "opens-request" not in cues:
            yield "short-complaint"
    if "long" in cues and not cues & {"personal", "question"}:
        yield "impersonal"  # As a reviewer's or a tool's text is.


def _arrival(exchange: Exchange) -> Iterator[str]:
    stopped = exchange.stopped_call
    if stopped and stopped.tool in (Tool.PLAN, Tool.QUESTION):
        yield "plan-comment" if exchange.turn.arrival == Arrival.REFUSAL else "plan-set-aside"
    elif exchange.turn.arrival == Arrival.REFUSAL:
        yield "refusal-comment"
    elif stopped:
        yield "after-refusal"
    elif exchange.interrupted:
        yield "after-interruption"
    if exchange.turn.arrival == Arrival.QUEUED:
        yield "mid-turn"
    elif exchange.turn.arrival == Arrival.COMMAND:
        yield "command"


def _answered(answered: TurnData) -> Iterator[str]:
    if "?" in answered.reply[-120:] or "？" in answered.reply[-60:] or answered.reply.endswith(("か。", "か")):
        yield "after-question"
    if any(call.writes and call.outcome == Outcome.OK for call in answered.calls):
        yield "after-edits"


def _shape(text: str, own: str) -> Iterator[str]:
    size = len(text.encode())  # In bytes, a Japanese sentence is about as long as its English translation.
    if size < 12:
        yield "tiny"
    elif size < 120:
        yield "short"
    elif size > 250:
        yield "long"
    if size > 900 or text.count("\n") > 8:
        yield "pasted"
    if "?" in own or "？" in own:
        yield "question"
    if size > 20 and any(sign in text for sign in _ERROR_OUTPUT):
        yield "error-output"
    if size > 120 and (_REVIEW.search(opening := text[:200].lower()) or _PLACE_IN_CODE.search(f"\n{opening}")):
        yield "review"
    if "[Image" in text:
        yield "image"


def _sequel(turn: TurnData, answered: TurnData) -> Iterator[str]:
    if rewritten(answered.calls, turn.calls):
        yield "then-rewritten"
    if any(step.text.startswith(_UNDOING) for call in turn.calls[:8] for step in call.steps):
        yield "then-undone"
