"""What is derived from a session's records, and rebuilt when those change: uses, totals and setbacks."""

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
    """A session's totals for one quarter of an hour and one model, so that usage never has to scan the calls."""

    session = models.ForeignKey(Session, on_delete=models.CASCADE)
    at = models.BigIntegerField()  # When the quarter begins.
    model = models.TextField(default="")  # Tokens are under that of their reply; all else under the session's.
    turns = models.IntegerField(default=0)
    automated_turns = models.IntegerField(default=0)
    interruptions = models.IntegerField(default=0)
    calls = models.IntegerField(default=0)  # The main thread's,
    failed_calls = models.IntegerField(default=0)  # how many of those failed,
    unknown_calls = models.IntegerField(default=0)  # and of how many the history does not say.
    agent_calls = models.IntegerField(default=0)
    input_tokens = models.BigIntegerField(default=0)  # The four kinds include those of subagents,
    output_tokens = models.BigIntegerField(default=0)
    cache_read_tokens = models.BigIntegerField(default=0)
    cache_write_tokens = models.BigIntegerField(default=0)
    agent_tokens = models.BigIntegerField(default=0)  # which come to this many in all.

    class Meta:
        indexes = [  # It holds every column, so that a range of time is read in one sweep.
            models.Index(
                fields=[
                    "at",
                    "session",
                    "model",
                    "turns",
                    "automated_turns",
                    "interruptions",
                    "calls",
                    "failed_calls",
                    "unknown_calls",
                    "agent_calls",
                    "input_tokens",
                    "output_tokens",
                    "cache_read_tokens",
                    "cache_write_tokens",
                    "agent_tokens",
                ],
                name="tally_sweep",
            )
        ]


class Setback(models.Model):
    """A call of the main thread that went wrong, or a correction, with what it cost. No cost is in two of them."""

    class Kind(models.TextChoices):
        FAILED = "failed", "Failed"
        MASKED = "masked", "Printed an error, but exited 0"
        REFUSED = "refused", "Refused"  # By the person, a rule or a hook.
        CORRECTION = "correction", "Correction"

    session = models.ForeignKey(Session, on_delete=models.CASCADE)
    key = models.BigIntegerField()  # That of the call, or of the correction's turn.
    turn_uuid = models.TextField(db_index=True)
    at = models.BigIntegerField()
    kind = models.TextField(choices=Kind)
    ms = models.BigIntegerField()
    tokens = models.BigIntegerField()

    class Meta:
        indexes = [
            models.Index(fields=["kind", "at", "session", "ms", "tokens"], name="setback_costs"),
            models.Index(fields=["key", "kind", "at", "session", "ms", "tokens"], name="setback_claimed"),
        ]
