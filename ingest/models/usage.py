"""Uses of skills and agents. They are derived from a session's records, and rebuilt when those change."""

from django.db import models

from ingest.models.sessions import Session


class Activation(models.Model):
    session = models.ForeignKey(Session, on_delete=models.CASCADE)
    turn_uuid = models.TextField(default="")
    at = models.BigIntegerField()
    skill = models.TextField(db_index=True)
    route = models.TextField()
    forked = models.BooleanField(default=False)  # It ran in a subagent of its own.
    agent = models.TextField(default="")  # The subagent that it ran in.
    calls = models.IntegerField(default=0)  # The work that it covered,
    failed_calls = models.IntegerField(default=0)  # and how much of that failed.


class AgentRun(models.Model):
    session = models.ForeignKey(Session, on_delete=models.CASCADE)
    turn_uuid = models.TextField(default="")
    at = models.BigIntegerField()
    agent = models.TextField(default="")  # The id that its records carry.
    agent_type = models.TextField()
    description = models.TextField(default="")
    background = models.BooleanField(default=False)
    outcome = models.TextField()
    duration_ms = models.BigIntegerField(null=True)
    calls = models.IntegerField(default=0)
