"""Sessions and messages as plain lines for a terminal."""

from collections.abc import Iterator

from ingest import clock
from ingest.clients import client_name
from ingest.vocabulary import CLAUDE_CODE
from skilldash.sessions.lookups import Described
from skilldash.sessions.results import call_results
from skilldash.terminal import one_line, table

NO_SESSIONS = "No sessions yet. `skilldash ingest` reads them."
_TEXT = 100


def session_table(sessions: list[Described]) -> Iterator[str]:
    names_agents = any(session["client"] != CLAUDE_CODE for session in sessions)
    header = [
        "SESSION",
        *["AGENT"] * names_agents,
        "STARTED",
        "MIN",
        "PROMPTS",
        "CALLS",
        "INTENT",
        "OUTCOME",
        "PROJECT",
    ]
    length = _telling_length([session["sessionId"] for session in sessions])
    rows = [
        [
            session["sessionId"][:length],
            *[client_name(session["client"])] * names_agents,
            _moment(session["startTime"]),
            f"{session['durationMinutes']:.0f}",
            str(session["metrics"]["userMessages"]),
            str(session["metrics"]["toolCalls"]),
            session["primaryIntent"] or "-",
            session["outcome"] or "-",
            session["project"],
        ]
        for session in sessions
    ]
    return table([header, *rows])


def session_details(session: Described) -> Iterator[str]:
    metrics, tokens = session["metrics"], session["tokens"]
    facts = [
        ("Session", session["sessionId"]),
        ("Title", session["title"]),
        ("Project", session["project"]),
        ("Started", f"{_moment(session['startTime'])} ({session['source']})"),
        ("Ended", f"{_moment(session['endTime'])} ({session['reason']}), after {session['durationMinutes']:g} min"),
        ("Agent", session["client"] != CLAUDE_CODE and client_name(session["client"])),
        ("Model", session["model"]),
        ("Tier", session["tier"]),
        ("Intent", session["primaryIntent"]),
        ("Workflow", session["workflowType"]),
        ("Outcome", session["outcome"]),
        ("Messages", "{userMessages} prompts, {assistantMessages} replies".format(**metrics)),
        ("Calls", f"{metrics['toolCalls']}{call_results(session['successIndicators'])}"),
        ("Files", "{uniqueFilesRead} read, {uniqueFilesWritten} written".format(**metrics)),
        (
            "Tokens",
            "{input:,} in, {output:,} out, {cacheRead:,} cache read, {cacheWrite:,} cache write".format(**tokens),
        ),
        (
            "Subagents",
            session["subagents"]["agents"] and "{agents}, with {toolCalls} calls".format(**session["subagents"]),
        ),
        ("Skills", ", ".join(session["activeSkills"])),
        ("Top commands", ", ".join(session["topCommands"])),
        ("Top files", ", ".join(session["topFiles"])),
        ("Top tools", ", ".join(session["topTools"])),
        ("Domains", ", ".join(session["problemDomains"])),
        ("Design patterns", ", ".join(pattern["name"] for pattern in session["designPatterns"])),
        *(("Phase", "{phase} {name} {outcome}".format(**phase)) for phase in session["phases"]),
        *(("Decision", "{kind}: {subject} {answer}".format(**decision)) for decision in session["keyDecisions"]),
        *(("Anomaly", anomaly) for anomaly in session["anomalies"]),
    ]
    return table([[label, value] for label, value in facts if value])


def message_table(messages: list[Described]) -> Iterator[str]:
    rows = [[_moment(each["timestamp"]), each["sessionId"][:8], each["kind"], _shortened(each)] for each in messages]
    return table([["TIME", "SESSION", "KIND", "MESSAGE"], *rows])


def _shortened(message: Described) -> str:
    text = one_line(f"/{message['command']} {message['text']}" if message["command"] else message["text"])
    return text if len(text) <= _TEXT else f"{text[: _TEXT - 3]}..."


def _telling_length(ids: list[str]) -> int | None:
    """Ids are shortened only where they stay distinct."""
    return 8 if len({each[:8] for each in ids}) == len(ids) else None


def _moment(at: int) -> str:
    return f"{clock.local_time(at):%Y-%m-%d %H:%M}"
