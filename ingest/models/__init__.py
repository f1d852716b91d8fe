from ingest.models.privacy import HookReport, Tombstone
from ingest.models.records import Call, Event, Holder, Label, Record, Reply, Turn
from ingest.models.search import SearchEntry
from ingest.models.sessions import Project, Session, Source
from ingest.models.usage import Activation, AgentRun, Setback, Tally

__all__ = [
    "Activation",
    "AgentRun",
    "Call",
    "Event",
    "Holder",
    "HookReport",
    "Label",
    "Project",
    "Record",
    "Reply",
    "SearchEntry",
    "Session",
    "Setback",
    "Source",
    "Tally",
    "Tombstone",
    "Turn",
]
