"""Everything that ingestion concluded, in a form that two runs can be compared by."""

from dataclasses import asdict

from ingest.history import load_sessions
from ingest.models import Activation, AgentRun, Project, Session, Source

_INCIDENTAL = ("id", "project_id", "digested_at")


def snapshot():
    def rows(model):
        fields = [field.attname for field in model._meta.fields if field.attname not in _INCIDENTAL]
        return sorted(model.objects.values_list(*fields), key=repr)

    sessions = [asdict(session) | {"project_id": None} for session in load_sessions(Session.objects.all())]
    return sessions, rows(Session), rows(Activation), rows(AgentRun)


def start_afresh():
    Project.objects.all().delete()
    Source.objects.all().delete()
