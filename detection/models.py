"""Proposals: the inbox, and the record of the user's decisions."""

from django.db import models

from ingest.models import Project


class Proposal(models.Model):
    """Evidence, the file change that it suggests, and a state.

    Text that comes from transcripts is kept only in `summary`, `draft`, `edited` and `details`, so that
    forgetting knows where to look.
    """

    class Kind(models.TextChoices):
        CANDIDATE = "candidate"
        REFINEMENT = "refinement"
        AGENT = "agent"

    class State(models.TextChoices):
        PENDING = "pending"
        ACCEPTED = "accepted"
        DEFERRED = "deferred"
        DISMISSED = "dismissed"

    class Scope(models.TextChoices):
        PROJECT = "project"
        USER = "user"

    class Home(models.TextChoices):
        SKILL = "skill"
        RULE = "rule"
        AGENT = "agent"
        COMMAND = "command"

    id = models.TextField(primary_key=True)  # Short, and the same as the evidence grows.
    kind = models.TextField(choices=Kind)
    home = models.TextField(choices=Home, default=Home.SKILL)
    scope = models.TextField(choices=Scope, default=Scope.PROJECT)
    project = models.ForeignKey(Project, null=True, on_delete=models.SET_NULL)
    name = models.TextField()
    summary = models.TextField()  # What it does, in a sentence or two.

    draft = models.TextField()  # The whole proposed file, or the lines that a rule adds.
    edited = models.TextField(default="")  # The user's version, which fresh evidence never touches.
    target = models.TextField(default="")  # For a refinement, the file that it changes,
    base_hash = models.TextField(default="")  # and the SHA-256 of the bytes that it was made from.

    session_ids = models.JSONField(default=list)
    turn_uuids = models.JSONField(default=list)
    occurrences = models.IntegerField(default=0)  # Sessions, with a family of forks as one.
    days = models.IntegerField(default=0)
    first_seen = models.BigIntegerField(default=0)
    last_seen = models.BigIntegerField(default=0)
    confidence = models.FloatField(default=0)
    usefulness = models.FloatField(default=0)  # Orders the inbox.
    details = models.JSONField(default=dict)  # Evidence in the shape that its kind needs.

    state = models.TextField(choices=State, default=State.PENDING)
    reason = models.TextField(default="")  # Why the user dismissed it.
    created_at = models.BigIntegerField(default=0)
    decided_at = models.BigIntegerField(null=True)
    deferred_until = models.BigIntegerField(null=True)

    @property
    def text(self) -> str:
        return self.edited or self.draft
