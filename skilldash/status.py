"""What is stored, in a few figures."""

from django.db.models import Count, Q, Sum

from ingest.hooks.registration import hooks_installed
from ingest.models import Call, Session, Source

LABELS = {
    "sessions": "Sessions",
    "projects": "Projects",
    "toolCalls": "Calls",
    "subagentToolCalls": "Calls by subagents",
    "skippedLines": "Lines skipped",
    "hooksInstalled": "Hooks installed",
}


def status() -> dict[str, int | bool]:
    sessions = Session.objects.listed()
    calls = Call.objects.filter(session__project__excluded=False)
    return {
        **sessions.aggregate(sessions=Count("id"), projects=Count("project", distinct=True)),
        **calls.aggregate(
            toolCalls=Count("id", filter=Q(agent="")), subagentToolCalls=Count("id", filter=~Q(agent=""))
        ),
        **Source.objects.aggregate(skippedLines=Sum("skipped_lines", default=0)),
        "hooksInstalled": hooks_installed(),
    }
