"""What happened in a session, one row for each thing however many forks hold a copy of it."""

from django.db import models
from django.db.models import Q

from ingest.models.sessions import Session


class Record(models.Model):
    key = models.BigIntegerField(unique=True)  # A hash of the client's id; copies share it.
    session = models.ForeignKey(Session, on_delete=models.CASCADE)
    at = models.BigIntegerField()
    position = models.BigIntegerField()  # Orders records of the same millisecond.
    agent = models.TextField(default="")  # The subagent's id; empty on the main thread.

    class Meta:
        abstract = True


class Turn(Record):
    """A message that starts a turn. The turn's calls are those up to the next one."""

    uuid = models.TextField(db_index=True)
    arrival = models.TextField()
    text = models.TextField()
    command = models.TextField(default="")  # The slash command, without its slash.
    automated = models.BooleanField(default=False)  # Sent by a script or the SDK.
    pasted = models.JSONField(default=list)  # The spans of the text that the client marked as pasted.

    # Worked out by analysis.
    kind = models.TextField(default="other")
    intent = models.TextField(default="")
    workflow = models.TextField(default="")
    outcome = models.TextField(default="")  # success, partial or failure; empty without calls
    phase = models.TextField(default="")
    before = models.TextField(default="")  # For a correction: the command or edit that was objected to,
    after = models.TextField(default="")  # and what took its place.
    active_skills = models.JSONField(default=list)  # Those of the turn that this message answers.

    class Meta:
        indexes = [  # The Usage page reads these alone.
            models.Index(fields=["intent", "workflow", "outcome", "at", "session"], name="turn_work"),
            models.Index(fields=["kind", "at", "session"], condition=Q(kind="correction"), name="turn_correction"),
        ]


class Label(models.Model):
    """The user's own verdict on a message's kind. It is kept apart from the turn, which a re-read replaces."""

    uuid = models.TextField(primary_key=True)
    session = models.ForeignKey(Session, on_delete=models.CASCADE)
    kind = models.TextField()


class Call(Record):
    name = models.TextField()  # The client's name for the tool.
    tool = models.TextField()
    target = models.TextField()  # The command, path, pattern, address, skill or agent type.
    steps = models.TextField(default="")  # A shell command's steps, or the further files of a patch, as JSON.
    step = models.TextField(default="")  # The name of its main step.
    old = models.TextField(default="")  # An excerpt of what an edit removed,
    new = models.TextField(default="")  # and of what it wrote; for other tools, of their input.
    skill = models.TextField(default="")  # The skill that the client attributes the call to.
    call_id = models.TextField(default="")  # Kept for delegations, whose end is reported later.
    outcome = models.TextField()
    ended_at = models.BigIntegerField(default=0)
    output = models.TextField(default="")  # Error lines (also of a call that exited 0), or the user's answer.
    run = models.TextField(default="")  # For a call that started a subagent: how that went, as JSON.
    description = models.TextField(default="")  # What the agent said that a command was for.
    parameters = models.TextField(default="")  # A command's other inputs, such as the sandbox flag, as `name=value`.
    prose = models.TextField(default="")  # Lines added to an instruction file, or a commit's or pull request's outline.

    class Meta:
        indexes = [  # The Usage page reads these alone.
            models.Index(
                fields=["outcome", "step", "at", "session", "tool"], condition=Q(tool="shell"), name="call_step"
            ),
            models.Index(fields=["outcome"], condition=Q(tool="skill"), name="call_skill"),
        ]


class Reply(Record):
    model = models.TextField()
    text = models.TextField()  # The end of what the agent said, where it was the last thing in a turn.
    input_tokens = models.BigIntegerField()
    output_tokens = models.BigIntegerField()
    cache_read_tokens = models.BigIntegerField()
    cache_write_tokens = models.BigIntegerField()
    remark = models.TextField(default="")  # The start of what the agent said, where it followed a failure.


class Event(Record):
    """Anything else worth keeping. `EventKind` says what `name` and `text` hold."""

    kind = models.TextField(db_index=True)
    name = models.TextField(default="")
    text = models.TextField(default="")


class Holder(models.Model):
    """One of several sessions whose transcripts hold the same record. One of them owns its row."""

    key = models.BigIntegerField()
    session = models.ForeignKey(Session, on_delete=models.CASCADE)
    position = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key", "session"], name="one_holder")]
