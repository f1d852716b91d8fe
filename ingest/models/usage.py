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


class Tally(models.Model):
    """A session's totals for one quarter of an hour, so that usage over time never has to scan the calls."""

    session = models.ForeignKey(Session, on_delete=models.CASCADE)
    at = models.BigIntegerField(db_index=True)  # When the quarter begins.
    turns = models.IntegerField(default=0)
    automated_turns = models.IntegerField(default=0)
    interruptions = models.IntegerField(default=0)
    calls = models.IntegerField(default=0)  # The main thread's,
    failed_calls = models.IntegerField(default=0)  # and how many of those failed.
    agent_calls = models.IntegerField(default=0)
    input_tokens = models.BigIntegerField(default=0)  # The four kinds include those of subagents,
    output_tokens = models.BigIntegerField(default=0)
    cache_read_tokens = models.BigIntegerField(default=0)
    cache_write_tokens = models.BigIntegerField(default=0)
    agent_tokens = models.BigIntegerField(default=0)  # which come to this many in all.
