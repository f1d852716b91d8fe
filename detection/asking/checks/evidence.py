"""The turns that a proposal cites and the words that it quotes."""

import re
from bisect import bisect_left

from detection.asking.checks.quotations import GAP, Said, is_faithful, tokens_of
from detection.asking.editing import new_lines
from detection.asking.grounds import Cited, Grounds
from detection.asking.history import History
from detection.asking.reply import Item, Refusal, shown
from detection.evidence.notes import notes_in
from detection.patterns import Quote
from detection.usefulness import counted
from ingest.text.cues import phrase_cues
from ingest.text.lexicon import FOR_NOW
from ingest.text.sentences import sentences
from ingest.text.stances import contradicts, stances_in
from ingest.text.terms import words_of
from ingest.timeline import TurnData
from ingest.vocabulary import MessageKind, Tool

_SHORTEST_ID = 4
_SHORTEST_INSTRUCTION = 3  # Words.
_RESTATED = 0.6  # Share of a sentence's terms that a draft must hold to count as quoting it.
_LASTING = re.compile(r"(?i)\b(?:always|never|every time|each time|any time|by default)\b")


def gather(item: Item, history: History, said: Said) -> Grounds:
    """A turn that does not exist is left out. A quotation that does not is a false witness."""
    turns, unknown = _resolve(item.turns, history)
    grounds = Grounds()
    if unknown and not turns:
        raise Refusal("None of the turns that it cites exists in this project.")
    if unknown:
        grounds.notes.append(f"Left out {counted(unknown, 'cited turn')} that this project does not have.")
    for quotation in (part for each in item.quote for part in _parts(each, said)):
        if not (quote := said.find(quotation, turns.values())):
            raise Refusal(f"It quotes words that you did not type in this project: “{shown(quotation)}”")
        if is_faithful(quotation, quote.text):
            grounds.quotes.append(quote)
            turns[quote.turn_uuid] = history.turns[quote.turn_uuid]
        else:
            grounds.notes.append(f"It quotes you as “{shown(quotation, 200)}”, but you typed “{quote.text}”")
    grounds.turns = [_cited(turn, item.draft, history) for turn in sorted(turns.values(), key=lambda turn: turn.at)]
    _refuse_the_opposite(item, grounds, said)
    grounds.unrelated = bool(turns) and not any(_bears_on(item.draft, turn) for turn in turns.values())
    if grounds.unrelated:
        grounds.notes.append("It has no word in common with the turns that it cites. Read them before you accept it.")
    return grounds


def require_support(item: Item, grounds: Grounds, history: History, said: Said, threshold: int) -> None:
    """Enough sessions, or one instruction that was typed and meant to last."""
    sessions = len({turn.family for turn in grounds.turns})
    if sessions >= threshold:
        return
    quotes = grounds.quotes or _restated(item.draft, grounds, said)
    again = sessions > 1 and item.home != "skill" and bool(grounds.quotes)
    if lasting := [quote for quote in quotes if _is_lasting(quote, history.turns[quote.turn_uuid], again)]:
        grounds.quotes = grounds.quotes or lasting[:1]
        return
    rests = f"It rests on {counted(sessions, 'session')}, not {threshold}"
    if grounds.quotes:
        raise Refusal(f"{rests}, and “{shown(grounds.quotes[0].text)}” does not read as meant to last.")
    raise Refusal(f"{rests}, and quotes no lasting instruction of yours.")


def _refuse_the_opposite(item: Item, grounds: Grounds, said: Said) -> None:
    """Of a turn that is only cited, the bans and the standing orders count: any other order was for that day."""
    typed = (sentence for turn in grounds.turns for sentence in sentences(said.texts.get(turn.turn_uuid, "")))
    witnesses = [quote.text for quote in grounds.quotes]
    witnesses += [each for each in typed if _LASTING.search(each) or any(one.forbids for one in stances_in(each))]
    added = new_lines(item.draft, item.old)
    if contradicts(added, (stance for each in witnesses for stance in stances_in(each))):
        opposed = next(each for each in witnesses if contradicts(added, stances_in(each)))
        raise Refusal(f"It says the opposite of what you typed: “{shown(opposed)}”")


def _parts(quotation: str, said: Said) -> list[str]:
    """It may join words from several turns. One such as "N/A" is no quotation."""
    parts = [quotation] if said.find(quotation) else GAP.split(quotation)
    return [part for part in parts if len(tokens_of(part)) >= _SHORTEST_INSTRUCTION]


def _resolve(ids: list[str], history: History) -> tuple[dict[str, TurnData], int]:
    """The turns that the ids are unique beginnings of, and how many ids are not."""
    uuids, found, unknown = sorted(history.turns), {}, 0
    for id in dict.fromkeys(each.strip("[] ") for each in ids):
        at = bisect_left(uuids, id)
        matches = [uuid for uuid in uuids[at : at + 2] if uuid.startswith(id)]
        if id in history.turns or (len(matches) == 1 and len(id) >= _SHORTEST_ID):
            found[matches[0]] = history.turns[matches[0]]
        else:
            unknown += 1
    return found, unknown


def _bears_on(draft: str, turn: TurnData) -> bool:
    """No reason to drop it: a lesson can be worded anew, or in another language."""
    texts = [turn.text, turn.command, *(call.target for call in (*turn.calls, *turn.agent_calls))]
    return any(words_of(draft).keys() & words_of(text).keys() for text in texts)


def _cited(turn: TurnData, draft: str, history: History) -> Cited:
    failed = (call for call in (*turn.calls, *turn.agent_calls) if call.output and call.tool == Tool.SHELL)
    failure = next((call.target for call in failed if any(step.name in draft for step in call.steps)), "")
    text = history.line(f"/{turn.command} {turn.text}" if turn.command else turn.own_words or turn.text, 200)
    return Cited(
        turn.session_id, history.families[turn.session_id], turn.uuid, turn.at, text, history.line(failure, 120)
    )


def _restated(draft: str, grounds: Grounds, said: Said) -> list[Quote]:
    """For a reply that puts the user's sentence into the draft and nowhere else."""
    drafted = words_of(draft).keys()
    return [
        Quote(sentence, turn.session_id, turn.turn_uuid, turn.at)
        for turn in grounds.turns
        for sentence in sentences(said.texts.get(turn.turn_uuid, ""))
        if (terms := words_of(sentence).keys()) and len(terms & drafted) >= _RESTATED * len(terms)
    ]


def _is_lasting(quote: Quote, turn: TurnData, again: bool) -> bool:
    """It says so, or it was a correction, or it came up again, or the agent made a note of it."""
    if len(tokens_of(quote.text)) < _SHORTEST_INSTRUCTION:
        return False
    cues = phrase_cues(quote.text)
    if "standing" in cues or _LASTING.search(quote.text):
        return True
    noted = bool(notes_in(turn.calls))
    taught = turn.kind in (MessageKind.CORRECTION, MessageKind.TEACHING) or bool(cues & {"forbids", "should"})
    return not FOR_NOW.search(quote.text) and (noted or taught or again)
