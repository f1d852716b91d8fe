"""Projects, their sessions, and the files that those were read from."""

from django.db import models

from ingest.vocabulary import CLAUDE_CODE, Origin


class Project(models.Model):
    path = models.TextField(unique=True)  # As the transcripts spell it; it may not exist here.
    name = models.TextField()
    excluded = models.BooleanField(default=False)
    separate = models.BooleanField(default=False)  # The user undid a merge, so it is never folded again.
    merged_into = models.ForeignKey("self", null=True, on_delete=models.SET_NULL, related_name="merged")
    # While it is merged: by model and key, the project that each row of the two belonged to before.
    before_merge = models.JSONField(default=dict)


class SessionQuerySet(models.QuerySet["Session"]):
    def listed(self) -> "SessionQuerySet":
        """The sessions that are counted and shown."""
        return self.filter(project__excluded=False).exclude(origin=Origin.SUBAGENT)

    def unlisted(self) -> "SessionQuerySet":
        return self.filter(models.Q(project__excluded=True) | models.Q(origin=Origin.SUBAGENT))


class Session(models.Model):
    id = models.TextField(primary_key=True)  # The client's own id.
    project = models.ForeignKey(Project, on_delete=models.CASCADE, related_name="sessions")
    client = models.TextField(default=CLAUDE_CODE)  # The agent: an id of `ingest.clients.CLIENTS`.
    origin = models.TextField(default=Origin.TRANSCRIPT)
    cwd = models.TextField(default="")
    branch = models.TextField(default="")
    client_version = models.TextField(default="")
    title = models.TextField(default="")
    opened_at = models.BigIntegerField(default=0)  # The first time in its file, copies included.
    forked_from = models.TextField(default="")
    offered_skills = models.JSONField(default=list)  # The names in the client's skill listing.
    visited = models.JSONField(default=list)  # The folders that it moved to from `cwd`, and clues to its own.
    parked = models.BooleanField(default=False)  # Away from its own project: see `ingest.privacy.exclusion`.
    hook_source = models.TextField(default="")  # As the hooks reported them; they win over what
    hook_reason = models.TextField(default="")  # the transcript suggests.

    # Set whenever its records change. The fields below are then worked out again.
    stale = models.BooleanField(default=True, db_index=True)
    digested_at = models.BigIntegerField(default=0)  # When that was last done, in nanoseconds.
    family = models.TextField(default="")  # The id of the session that its family of forks began with.
    started_at = models.BigIntegerField(default=0, db_index=True)
    ended_at = models.BigIntegerField(default=0)
    headless = models.BooleanField(default=False)
    model = models.TextField(default="")
    input_tokens = models.BigIntegerField(default=0)
    output_tokens = models.BigIntegerField(default=0)
    cache_read_tokens = models.BigIntegerField(default=0)
    cache_write_tokens = models.BigIntegerField(default=0)

    source = models.TextField(default="")  # startup, resume, fork, clear or compact
    reason = models.TextField(default="")  # Why it ended.
    tier = models.TextField(default="")
    intent = models.TextField(default="")
    workflow = models.TextField(default="")
    outcome = models.TextField(default="")  # success, partial or failure
    summary = models.JSONField(default=dict)

    objects = SessionQuerySet.as_manager()

    class Meta:
        # Enough to tell which sessions are listed, and whether any has changed, without reading their wide rows.
        indexes = [
            models.Index(fields=["project", "client", "model", "origin", "digested_at", "id"], name="session_listing")
        ]


class Source(models.Model):
    """A transcript file, and how far it has been read."""

    path = models.TextField(unique=True)
    session_id = models.TextField(default="", db_index=True)
    size = models.BigIntegerField(default=0)
    modified_ns = models.BigIntegerField(default=0)
    offset = models.BigIntegerField(default=0)
    fingerprint = models.TextField(default="")  # Of bytes already read; it differs if they were replaced.
    rewritten = models.BooleanField(default=False)  # It once held records that it may no longer hold.
    reader_version = models.IntegerField(default=0)
    state = models.BinaryField(default=b"")  # What the reader needs to carry on from `offset`.
    skipped_lines = models.IntegerField(default=0)
    error = models.TextField(default="")
