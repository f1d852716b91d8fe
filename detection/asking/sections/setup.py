"""What the agent is already told, and how the project is laid out."""

from collections import Counter
from pathlib import Path

from detection.asking.history import History
from detection.asking.project_files import ProjectFiles
from detection.asking.sections.section import Section, best_of
from detection.asking.tokens import count_tokens, fitting
from detection.usefulness import counted

_SHORT_LINE = 110


def instructions(history: History, files: ProjectFiles, room: int) -> Section:
    """Small files stay whole and large ones share the rest, with more for those that every session loads."""
    if not files.is_here and not files.instructions:
        return Section("(The project's folder is not on this machine, so its files are unknown.)")
    shown, shortened = {}, []
    main = {*(each.path for each in files.loaded), Path(files.root, "AGENTS.md")}
    weights = {each.path: 3 if each.path in main else 1 for each in files.instructions}
    for each in sorted(files.instructions, key=lambda each: len(each.text) / weights[each.path]):
        name = history.line(files.name_of(each.path), 200)
        note = "" if each in files.loaded else " (not loaded in every session)"
        share = room * weights[each.path] // sum(weight for path, weight in weights.items() if path not in shown)
        text, whole = _quoted(history.tidy(each.text), share - count_tokens(name + note) - 12)
        shown[each.path] = f"\nFile {name}{note}{'' if whole else ', shortened'}:\n{text}"
        shortened += [] if whole else [name]
        room -= count_tokens(shown[each.path])
    left_out = f"parts of {counted(len(shortened), 'instruction file')}" if shortened else ""
    return Section("\n".join(shown[each.path] for each in files.instructions), left_out)


def skills(history: History, files: ProjectFiles, room: int) -> Section:
    """All are named. The project's own are shown whole while there is room, the most used first."""
    used = Counter(name for turn in history.turns.values() for name in turn.skills)
    items = sorted(files.installed, key=lambda item: (not item.project, -used[item.name]))
    named = [f"- {item.kind} {history.line(f'{item.name}: {item.description}', 170)}" for item in items]
    elsewhere = sorted(set(used).difference(*(item.names for item in items)), key=lambda name: (-used[name], name))
    if elsewhere:
        named.insert(0, f"- used in these sessions, installed elsewhere: {history.line(', '.join(elsewhere), 700)}")
    listing = best_of(named, room * 3 // 4, "installed skill")
    own = [item for item in items if item.project and item.writable and used[item.name]]
    whole = [f"\nFile {files.name_of(item.path)}:\n{_quoted(history.tidy(item.text), room)[0]}" for item in own]
    return listing._replace(text="\n".join([listing.text, *fitting(whole, room - count_tokens(listing.text))]))


def layout(history: History, files: ProjectFiles, room: int) -> Section:
    """The top of the tree, and then its largest folders."""
    parts = [name.split("/") for name in files.tracked]
    top = sorted({each[0] + "/" * (len(each) > 1) for each in parts}, key=lambda name: (name[0] == ".", name))
    second = Counter("/".join(each[:2]) + "/" for each in parts if len(each) > 2)
    names = [history.line(name, 80) for name in (*top, *(name for name, _ in second.most_common()))]
    return Section(" ".join(sorted(fitting(names[:400], room))))


def _quoted(text: str, room: int) -> tuple[str, bool]:
    """Behind a bar, so that no line can pass for the brief's own. Long lines are cut first, and the end last."""
    lines = text.strip().splitlines()
    if count_tokens(whole := "\n".join(f"|{line}" for line in lines)) <= room:
        return whole, True
    for width in (3 * _SHORT_LINE, 2 * _SHORT_LINE, _SHORT_LINE, _SHORT_LINE // 2):
        cut = ["|" + " ".join(line.split())[:width] + "…" * (len(line) > width) for line in lines if line.strip()]
        if count_tokens("\n".join(cut)) + len(cut) <= room:
            break
    headings = fitting([line for line in cut if line.startswith("|#")], room // 2)
    kept = {
        *headings,
        *fitting([line for line in cut if line not in headings], room - count_tokens("\n".join(headings))),
    }
    return "\n".join(dict.fromkeys(line for line in cut if line in kept)), False
