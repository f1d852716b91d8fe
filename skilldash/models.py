"""The journal."""

from django.db import models

from detection.models import Proposal


class Change(models.Model):
    """One write to a file of the user's: what was written, and what stood there before."""

    class Kind(models.TextChoices):
        NEW = "new"  # An accepted skill, agent or command.
        RULE = "rule"
        REFINEMENT = "refinement"
        EDIT = "edit"  # The user's own.
        RETIRE = "retire"
        RESTORE = "restore"
        HOOKS = "hooks"

    class State(models.TextChoices):
        WRITING = "writing"
        WRITTEN = "written"
        UNDOING = "undoing"
        UNDONE = "undone"

    kind = models.TextField(choices=Kind)
    state = models.TextField(choices=State, default=State.WRITING)
    proposal = models.ForeignKey(Proposal, null=True, on_delete=models.SET_NULL, related_name="changes")
    at = models.BigIntegerField()
    path = models.TextField(db_index=True)
    before = models.BinaryField(null=True)  # None: there was no file.
    after = models.BinaryField(null=True)  # None: the file was taken away.
