"""The commands that passed, whole, and what the agent wrote down for itself and for others."""

from collections import defaultdict

from detection.asking.history import CUT, History
from detection.asking.sections.section import Section, best_of
from detection.evidence.notes import notes_in
from ingest.steps.programs import is_look
from ingest.steps.shell import MAX_STEP_TEXT
from ingest.timeline import TurnData
from ingest.vocabulary import Outcome, Tool

_FORMS = 3
_WHOLE = 400


def commands(history: History, room: int) -> Section:
    """Every command's usual form comes before any command's second."""
    uses: dict[str, dict[str, list[TurnData]]] = defaultdict(lambda: defaultdict(list))
    purposes = {}
    for turn, call in history.calls():
        if call.tool == Tool.SHELL and call.outcome == Outcome.OK and not call.output:
            working = [step for step in call.steps if step.text and not is_look(step.name)]
            for step in (each for each in working if "\n" not in each.text or each.name.startswith("gh api")):
                folder = history.line(step.folder, _WHOLE)
                form = (f"cd {folder} && " if folder not in ("", ".") else "") + _as_stored(step.text, history)
                uses[step.name][form].append(turn)
                if len(working) == 1 and call.description:
                    purposes[form] = f" # {history.line(call.description, 70)}"
    ranked = []
    for name, forms in uses.items():
        turns = [turn for each in forms.values() for turn in each]
        usual = sorted(forms, key=lambda form: (history.count_sessions(forms[form]), forms[form][-1].at), reverse=True)
        if (sessions := history.count_sessions(turns)) > 1:
            for place, form in enumerate(usual[:_FORMS]):
                spread = "" if place else f" (in any form, {sessions} sessions: {history.cite(turns)})"
                ranked.append((-sessions / 4**place, name, f"- {form}{purposes.get(form, '')}{spread}"))
    chosen = best_of([entry for _, _, entry in sorted(ranked)], room, "rarer command")
    return chosen._replace(text="\n".join(sorted(chosen.text.splitlines())))


def _as_stored(command: str, history: History) -> str:
    """The reader has cut a long one already."""
    cut = len(command) == MAX_STEP_TEXT and command.endswith("…")
    return history.line(command[:-1] if cut else command, _WHOLE) + f" {CUT}" * cut


def notes(history: History, room: int) -> Section:
    """Memory first, since what went into the project's own files is there for anyone to read."""
    written = [
        (turn, note) for turn, call in history.calls() if call.outcome == Outcome.OK for note in notes_in([call])
    ]
    written.sort(key=lambda pair: (not pair[1].in_memory, pair[1].is_index, -pair[1].call.at))
    entries = [
        f"- {history.label(turn)} {history.line(note.path.rpartition('/')[2], 60)}: "
        + history.line(note.text, 600 if note.in_memory else 200)
        for turn, note in written
    ]
    return best_of(entries, room, "note")


def forms(history: History, room: int) -> Section:
    """The latest commits and pull requests, in turn."""
    kinds = defaultdict(list)
    for turn, call in sorted(history.calls(), key=lambda pair: -pair[1].at):
        if call.tool == Tool.SHELL and call.prose:
            kind = "pull request" if any(step.name.startswith(("gh pr", "glab")) for step in call.steps) else "commit"
            kinds[kind].append(f"- {kind} {history.label(turn)}: {history.line(call.prose, 320)}")
    entries = sorted((place, entry) for each in kinds.values() for place, entry in enumerate(each[:3]))
    return Section(best_of([entry for _, entry in entries], room, "").text)
