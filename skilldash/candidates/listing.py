"""What `discover` prints."""

import textwrap
from collections.abc import Iterator
from typing import Any

from detection.candidates.discovery import Discovery, Found
from detection.candidates.headlines import headline
from detection.clients import sessions_by_client
from detection.models import StoredPattern
from ingest.clock import local_date
from ingest.folders import config_folder
from ingest.models import Session
from skilldash.candidates.held import THEMES
from skilldash.terminal import one_line
from skilldash.usage.wording import counted

_WIDTH = 100


def as_json(discovery: Discovery) -> dict[str, Any]:
    return {
        "sessionsScanned": discovery.sessions.count(),
        "projectsScanned": _projects(discovery),
        "candidates": [_candidate_json(each) for each in (*discovery.candidates, *discovery.held)],
    }


def as_lines(discovery: Discovery) -> Iterator[str]:
    shown = len(discovery.candidates)
    part = f"The best {shown} of " if shown < discovery.matching else ""
    yield (
        f"{part}{counted(discovery.matching, 'candidate')} from {counted(discovery.sessions.count(), 'session')} "
        f"in {counted(_projects(discovery), 'project')}:"
    )
    for rank, found in enumerate(discovery.candidates, start=1):
        yield ""
        yield from _candidate_lines(rank, found)
    yield ""
    yield "Read one with `skilldash suggest --show NAME`, or review them all with `skilldash`."
    yield from _mention_of_held(discovery)


def held_lines(discovery: Discovery) -> Iterator[str]:
    yield ""
    yield "Held back. These repeat, but are not ready to accept:"
    for theme, kinds in THEMES.items():
        if found := [each for each in discovery.held if each.pattern.kind in kinds]:
            yield from ("", theme)
        for each in found:
            sessions = counted(each.pattern.sessions, "session")
            yield one_line(f"- {headline(each.pattern)}: {each.proposal.name} ({each.proposal.id}), {sessions}")
            yield f"  {one_line(each.pattern.left_out)}"
    yield ""
    yield "`skilldash suggest --show ID` makes a candidate of one, and shows its draft."


def _mention_of_held(discovery: Discovery) -> list[str]:
    held = 0 if discovery.query.held else discovery.statuses[StoredPattern.Status.HELD]
    return [f"`skilldash discover --all` adds {counted(held, 'pattern')} that it held back as not ready."] * bool(held)


def why_empty(discovery: Discovery) -> str:
    """Why there is no candidate, and what to try."""
    query, sessions = discovery.query, discovery.sessions.count()
    if not sessions:
        return _why_no_sessions()
    if discovery.pending:
        filters = " ".join(f"--{name} {value}" for name in ("scope", "kind") if (value := getattr(query, name)))
        hint = " A user-level candidate needs evidence from two projects." if query.scope == "user" else ""
        hint += " The dashboard's Patterns page lists every pattern of that kind." * bool(query.kind)
        return f"No candidate matches {filters}.{hint} Leave that out to see {counted(discovery.pending, 'other')}."
    if discovery.decided:
        return "No candidates: you have decided on all that were found. `skilldash suggest --all` lists them."
    if not discovery.sessions.filter(headless=False).exists():
        return "No candidates: every session is headless, which is no person's habit. Try again after some of your own."
    if discovery.statuses[StoredPattern.Status.HELD]:
        found = f"No candidates in {counted(sessions, 'session')}: what repeats is not ready to accept."
        return " ".join([found, *_mention_of_held(discovery), "`skilldash ask` has your own Claude read the history."])
    reasons = [
        f"No candidates in {counted(sessions, 'session')}: nothing useful recurs in {discovery.threshold} or more."
    ]
    if filtered := discovery.statuses[StoredPattern.Status.FILTERED]:
        reasons.append(f"The dashboard's Patterns page says why it filtered out {counted(filtered, 'pattern')}.")
    tries = [f"--threshold {discovery.threshold - 1}"] * (discovery.threshold > 1)
    tries += ["a longer period"] * (query.since is not None or query.until is not None)
    return " ".join([*reasons, f"Try {' or '.join([*tries, 'again after a few more sessions'])}."])


def _why_no_sessions() -> str:
    if Session.objects.listed().exists():
        return "No candidates: no session lies in that period or project. Try without --since, --as-of or --project."
    return (
        f"No candidates: no sessions are in {config_folder() / 'projects'}. If Claude Code keeps them elsewhere, "
        "set CLAUDE_CONFIG_DIR or try `skilldash ingest PATH`."
    )


def _candidate_json(found: Found) -> dict[str, Any]:
    proposal, pattern = found.proposal, found.pattern
    return {
        "id": proposal.id,
        "type": pattern.kind,
        "pattern": pattern.key,
        "occurrences": pattern.sessions,
        "confidence": round(pattern.confidence.total, 3),
        "confidenceParts": {name: round(part, 3) for name, part in pattern.confidence.parts.items()},
        "standing": pattern.standing,
        "usefulness": round(pattern.usefulness, 3),
        "reason": pattern.reason,
        "heldBack": pattern.held and not proposal.pinned,
        "heldBecause": pattern.left_out if pattern.held and not proposal.pinned else None,
        "scope": proposal.scope,
        "project": None if proposal.for_all_projects else pattern.project_path,
        "home": proposal.home,
        "author": proposal.author,
        "suggestedName": proposal.name,
        "suggestedDescription": proposal.summary,
        "draft": proposal.text,
        "evidence": {
            "firstSeen": pattern.first_seen,
            "lastSeen": pattern.last_seen,
            "sessionIds": pattern.session_ids,
            "clients": list(sessions_by_client(pattern.session_ids)),
            "coOccurringFiles": pattern.context.files,
            "coOccurringTools": pattern.context.tools,
        },
    }


def _candidate_lines(rank: int, found: Found) -> Iterator[str]:
    proposal, pattern = found.proposal, found.pattern
    place = "all projects" if proposal.for_all_projects else pattern.project_path
    yield one_line(f"{rank}. {proposal.name} ({proposal.id}): a {proposal.home} for {place}")
    facts = (
        f"{pattern.kind.capitalize()} in {counted(pattern.sessions, 'session')}, "
        f"confidence that it recurs {pattern.confidence.total:.2f}, last seen {local_date(pattern.last_seen)}."
    )
    for text in (proposal.summary, pattern.reason, facts):
        yield from textwrap.wrap(one_line(text), _WIDTH, initial_indent="   ", subsequent_indent="   ")


def _projects(discovery: Discovery) -> int:
    return discovery.sessions.values("project_id").distinct().count()
