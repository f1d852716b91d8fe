"""The journal."""

import os
from pathlib import Path

from django.db import models

from detection.models import Proposal


class ChangeQuerySet(models.QuerySet["Change"]):
    def listed(self) -> "ChangeQuerySet":
        """One row for each action of the user's, newest first."""
        return self.filter(part_of=None).order_by("-id")

    def unsettled(self) -> "ChangeQuerySet":
        return self.listed().filter(state__in=(Change.State.WRITING, Change.State.UNDOING))

    def to_file(self, path: Path) -> "ChangeQuerySet":
        """Oldest first. Links can give one file several paths."""
        real = os.path.realpath(path)
        paths = [each for each in set(self.values_list("path", flat=True)) if os.path.realpath(each) == real]
        return self.filter(path__in=paths, aside="").order_by("id")


class Change(models.Model):
    """One write to a file of the user's: what was written, and what stood there before.

    Undoing an earlier change takes its lines out of both, so that they always hold this change and no other.
    """

    class Kind(models.TextChoices):
        NEW = "new", "Added"  # An accepted skill, agent or command.
        RULE = "rule", "Added a rule to"
        REFINEMENT = "refinement", "Refined"
        EDIT = "edit", "Edited"  # The user's own.
        RETIRE = "retire", "Retired"
        RESTORE = "restore", "Restored"
        HOOKS = "hooks", "Changed the hooks in"
        REPAIR = "repair", "Repaired"
        GUARD = "guard", "Changed a guard in"
        SHARE = "share", "Shared"  # An installed skill, with other agents.

    class State(models.TextChoices):
        WRITING = "writing"
        WRITTEN = "written"
        UNDOING = "undoing"
        UNDONE = "undone"

    kind = models.TextField(choices=Kind)
    state = models.TextField(choices=State, default=State.WRITING, db_index=True)
    proposal = models.ForeignKey(Proposal, null=True, on_delete=models.SET_NULL, related_name="changes")
    part_of = models.ForeignKey("self", null=True, on_delete=models.CASCADE, related_name="parts")
    at = models.BigIntegerField()
    path = models.TextField(db_index=True)
    before = models.BinaryField(null=True)  # None: there was no file.
    after = models.BinaryField(null=True)  # None: the file was moved or removed.
    is_link = models.BooleanField(default=False)  # To a skill's folder. Its content is then where it leads.
    aside = models.TextField(default="")  # Where a retired file or folder is kept.
    folder = models.TextField(default="")  # Which neither the change nor its undoing may leave.
    made_folders = models.JSONField(default=list)
    lookalikes = models.JSONField(null=True)  # Like lines that other files had by then. None: it is not known.
    rollback = models.ForeignKey("self", null=True, on_delete=models.SET_NULL, related_name="taken_back")
    reversal = models.BinaryField(null=True)  # While it is being undone: a `writer.reversals.Reversal`.
    outcome = models.TextField(default="")  # What undoing it did.

    objects = ChangeQuerySet.as_manager()

    @property
    def subject(self) -> str:
        """What the user calls the thing that changed."""
        path = Path(self.path)
        return path.parent.name if path.name == "SKILL.md" else path.name

    @property
    def contents(self) -> tuple[bytes | None, bytes | None]:
        before, after = (None if each is None else bytes(each) for each in (self.before, self.after))
        return before, after

    @property
    def is_rollback(self) -> bool:
        """It restored a file's text, where any other restoration moves a file."""
        return self.kind == Change.Kind.RESTORE and not self.aside

    @property
    def is_exclusion(self) -> bool:
        return Path(self.path).parts[-3:] == (".git", "info", "exclude")

    def with_parts(self) -> list["Change"]:
        """The main file, then those written with it, such as a skill's references."""
        return [self, *self.parts.order_by("id")]
