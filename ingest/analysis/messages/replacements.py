"""What a correction objected to, and what took its place."""

from collections.abc import Sequence

from ingest.analysis.checks import only_looks
from ingest.analysis.messages.exchanges import Exchange
from ingest.timeline import CallData
from ingest.vocabulary import ENDED, Tool

_SHOWN = 400
_NAMED_WITHIN = 20  # words
_SHARED_LINE = 8  # Shorter lines, such as a closing brace, are shared by chance.


def before_and_after(exchange: Exchange) -> tuple[str, str]:
    """Either side is empty where the transcript does not show it."""
    earlier = exchange.answered.calls if exchange.answered else []
    later = [call for call in exchange.turn.calls if call.outcome in ENDED]
    if stopped := exchange.stopped_call:
        return _shown(stopped), _shown(_successor(stopped, later))
    if pair := rewritten(earlier, later):
        first, second = pair
        return f"{first.target}\n{second.old or first.new}"[:_SHOWN], _shown(second)
    if named := _named_command(exchange.turn.text, earlier, later):
        return _shown(named), _shown(_successor(named, later))
    return "", ""


def rewritten(earlier: Sequence[CallData], later: Sequence[CallData]) -> tuple[CallData, CallData] | None:
    """An edit of the agent's, and the later one that took out what it wrote."""
    written: dict[str, list[CallData]] = {}
    for call in earlier if later else ():
        if call.writes and not call.failed:
            written.setdefault(call.target, []).append(call)
    for call in later if written else ():
        if call.target in written and call.writes:
            removed = [line for line in map(str.strip, call.old.splitlines()) if len(line) >= _SHARED_LINE]
            for first in reversed(written[call.target]):
                if first.tool == Tool.EDIT and (call.old == first.new or any(line in first.new for line in removed)):
                    return first, call
            if written[call.target][0].tool == Tool.WRITE:  # All of the file was the agent's.
                return written[call.target][0], call
    return None


def _named_command(text: str, earlier: Sequence[CallData], later: Sequence[CallData]) -> CallData | None:
    """A command that the agent ran and then dropped, if the user names it or its replacement."""
    said = {word.strip("`'\".,:;!?()") for word in text.lower().split()[:_NAMED_WITHIN]}
    kept = {call.target for call in later}
    for call in reversed(earlier):
        if call.tool == Tool.SHELL and call.target not in kept and not only_looks(call):
            old, new = _words(call), _words(_successor(call, later))
            if said & {step.name.split()[0].lower() for step in call.steps if step.name} - new:
                return call
            if 2 * len(old & new) >= len(old) and said & (old ^ new):
                return call
    return None


def _successor(call: CallData, later: Sequence[CallData]) -> CallData | None:
    if call.writes:
        edits = [each for each in later if each.writes]
        return next((each for each in edits if each.target == call.target), next(iter(edits), None))
    alike = [each for each in later if each.tool == call.tool and (only_looks(call) or not only_looks(each))]
    if alike and alike[0].target != call.target and any(each.target == call.target for each in alike):
        return alike[0]  # The same command ran after all, so what the user wanted came before it.
    return max(alike[:5], key=lambda each: len(_words(each) & _words(call)), default=None)


def _words(call: CallData | None) -> set[str]:
    return set(call.target[:_SHOWN].lower().split()[:12]) if call else set()


def _shown(call: CallData | None) -> str:
    if call is None:
        return ""
    if call.tool == Tool.SHELL:
        return call.target[:_SHOWN]
    if call.writes:
        return f"{call.target}\n{call.new}".strip()[:_SHOWN]
    return f"{call.name} {call.target} {call.new}".strip()[:_SHOWN]
