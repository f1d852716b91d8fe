"""The library in a terminal, and as JSON."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from detection.agents_in_use import known_clients
from detection.breaches.breach import BrokenRule
from detection.usefulness import counted
from ingest import clock
from ingest.installed import ItemKind, Listing
from ingest.installed.in_use import named
from ingest.redaction import redact
from skilldash.library.catalogue import Entry
from skilldash.library.detail import Detail
from skilldash.library.instructions import Setup, row_of
from skilldash.models import Change
from skilldash.terminal import one_line, table


def entry_json(entry: Entry) -> dict[str, Any]:
    item = entry.item
    return {
        "id": item.id,
        "name": item.name,
        "kind": item.kind,
        "level": item.level,
        "project": item.project or None,
        "subfolder": item.subfolder or None,
        "plugin": item.plugin or None,
        "path": str(item.path),
        "description": entry.description,
        "loaded": item.loaded,
        "clients": list(item.clients),
        "links": [str(each) for each in item.links],
        "writable": item.writable,
        "generated": entry.generated,
        "activations": entry.uses,
        "lastUsed": entry.last_used or None,
        "corrections": entry.corrections,
        "listingCost": entry.cost,
        "refinement": entry.refinement or None,
        "findings": [
            {"kind": each.kind, "severity": each.severity, "message": each.message, "line": each.line or None}
            for each in entry.findings
        ],
    }


def detail_json(detail: Detail) -> dict[str, Any]:
    return {
        **entry_json(detail.entry),
        "cooldownUntil": detail.allowance.cooldown_until if detail.cooldown else None,
        "refinedShare": detail.allowance.spent_share,
        "lessons": [
            {"kind": each.kind, "title": each.title, "progress": progress, "held": each.held or None}
            for each, progress in detail.rows
        ],
        "versions": [
            {
                "number": each.number,
                "label": each.label,
                "at": each.at or None,
                "change": each.change and each.change.id,
            }
            for each in reversed(detail.versions)
        ],
    }


def list_lines(entries: list[Entry], listings: list[tuple[str, Listing]], retired: list[Change]) -> Iterator[str]:
    several = len(known_clients()) > 1
    rows = [("ID", "NAME", "KIND", "LEVEL", *["LOADED BY"] * several, "USES", "FINDINGS")]
    for entry in entries:
        item, flaws = entry.item, ", ".join(_listed_kinds(entry))
        level = f"{item.level} {entry.where}" if item.project or item.plugin else item.level
        clients = [",".join(item.clients) or "-"] * several
        rows.append((item.id, item.name, item.kind, level, *clients, str(entry.uses), flaws))
    if entries:
        yield from table(rows)
        yield ""
        yield from (_budget(project, listing) for project, listing in listings)
    else:
        yield "No skills, commands or agents are installed. `skilldash discover` suggests some."
    for change in retired:
        yield f"Retired: {one_line(change.path)} (bring it back with `skilldash skills {change.id} --restore`)"


def _listed_kinds(entry: Entry) -> list[str]:
    """The flaws, and the notes that say why the model may not get the file."""
    held_back = [each for each in entry.findings if each.kind in ("overridden", "not-loaded", "shadowed")]
    return list(dict.fromkeys(each.kind for each in (*entry.flaws, *held_back)))


def setup_lines(setups: list[Setup]) -> Iterator[str]:
    several = len(known_clients()) > 1
    for setup in setups:
        yield f"\n{one_line(setup.name)}: about {setup.tokens:,} tokens of instructions in every session"
        for row in setup.files:
            broken = f", {len(row.broken)} still broken" * bool(row.broken)
            clients = f" of {named(row.item.clients)}" * (several and row.always)
            yield one_line(f"{row.item.id}  {row.item.name}: {row.tokens:,} tokens, {row.when}{clients}{broken}")
        yield from (one_line(f"Hook on {each.trigger}: {each.action[:100]} ({each.cost})") for each in setup.hooks)


def _budget(project: str, listing: Listing) -> str:
    where = f" in {one_line(Path(project).name)}" if project else " in any other project"
    over = " The least used skills lose their descriptions." if listing.over else ""
    return f"Skill listing{where}: {listing.used:,} of {listing.budget:,} characters.{over}"


def detail_lines(detail: Detail) -> Iterator[str]:
    entry, item = detail.entry, detail.entry.item
    last = f", last on {clock.local_date(entry.last_used)}" if entry.uses else ""
    yield from map(one_line, (f"{item.name} ({item.level} {item.kind})", str(item.path), entry.description))
    row = row_of(item) if item.kind == ItemKind.RULE else None
    uses = f"Uses: {entry.uses}{last}. Corrections: {entry.corrections}."
    yield one_line(f"About {row.tokens:,} tokens, {row.when}.") if row else uses
    if len(known_clients()) > 1:
        yield f"Loaded by {named(item.clients) or 'no agent'}."
    refining = [f"{progress}: {lesson.title} {lesson.held}" for lesson, progress in detail.rows]
    refining += [detail.cooldown.capitalize()] if detail.cooldown else []
    refining += [f"Review it with `skilldash suggest --show {entry.refinement}`."] if entry.refinement else []
    sections = {
        "Findings": [f"{f'Line {each.line}: ' if each.line else ''}{each.message}" for each in entry.findings],
        "Still being broken": [line for rule in (row.broken if row else ()) for line in _broken_lines(rule)],
        "Refinement": refining,
        "Versions": [
            f"{each.number}. {each.label} {clock.local_date(each.at) if each.at else ''}" for each in detail.versions
        ],
    }
    for title, lines in sections.items():
        if lines:
            yield f"\n{title}"
            yield from (f"  {one_line(line)}" for line in lines)


def _broken_lines(rule: BrokenRule) -> Iterator[str]:
    times = f"{counted(len(rule.breaches), 'time')} in {counted(rule.sessions, 'session')}"
    yield f"Line {rule.line}, {times}: {redact(rule.text)}"
    yield from (
        f"- {clock.local_date(each.at)}, {each.session_id[:8]}: {each.text[:100]}" for each in rule.breaches[-3:]
    )
