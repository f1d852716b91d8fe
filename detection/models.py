"""Proposals, which are the inbox and the record of the user's decisions, and the patterns behind them."""

from pathlib import PurePath

from django.db import models
from django.db.models import Q

from ingest.models import Project, Session


class ProposalQuerySet(models.QuerySet["Proposal"]):
    def best_first(self) -> "ProposalQuerySet":
        """What Claude wrote comes before what was mined."""
        return self.alias(is_mined=Q(author=Proposal.Author.MINERS)).order_by("is_mined", "-usefulness", "id")

    def mined(self) -> "ProposalQuerySet":
        """Those that a refresh keeps up to date."""
        return self.filter(author=Proposal.Author.MINERS)

    def untouched(self) -> "ProposalQuerySet":
        return self.filter(state=Proposal.State.PENDING, pinned=False, edited="", choices={}, joined_to=None)

    def in_sight(self) -> "ProposalQuerySet":
        """Without those joined to another, and pending ones of an excluded project or that another stands in for.

        One that is open and has a change was undone, and no longer stands in for any.
        """
        state = Proposal.State
        standing = Q(state=state.ACCEPTED) | Q(state__in=(state.PENDING, state.DEFERRED), changes=None)
        replaced = Q(replaced_by__in=Proposal.objects.filter(standing).values("id"))
        return self.filter(joined_to=None).exclude(Q(state=state.PENDING) & (Q(project__excluded=True) | replaced))


class Proposal(models.Model):
    """Evidence, the file change that it suggests, and a state.

    Text that comes from transcripts is kept only in `summary`, `draft`, `edited`, `set_aside` and `details`,
    so that forgetting knows where to look.
    """

    class Kind(models.TextChoices):
        CANDIDATE = "candidate"
        REFINEMENT = "refinement"
        AGENT = "agent"
        REPAIR = "repair"
        GUARD = "guard"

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
        GUARD = "guard"

    class Author(models.TextChoices):
        MINERS = "skilldash"
        CLAUDE = "claude"  # From a model's reply to a brief.

    id = models.TextField(primary_key=True)  # Short, and the same as the evidence grows.
    kind = models.TextField(choices=Kind)
    home = models.TextField(choices=Home, default=Home.SKILL)
    scope = models.TextField(choices=Scope, default=Scope.PROJECT)
    project = models.ForeignKey(Project, null=True, on_delete=models.SET_NULL)
    name = models.TextField()
    summary = models.TextField()  # What it does, in a sentence or two.

    draft = models.TextField()  # The whole proposed file, or the lines of a lesson's rule.
    edited = models.TextField(default="")  # The user's version, which fresh evidence never touches.
    choices = models.JSONField(default=dict)  # The rest of what the user has set on its page.
    version = models.IntegerField(default=0)  # Counts the user's changes to those two, and to its name, scope and home.
    saved_by = models.TextField(default="")  # The open page that made the last of them, if one did.
    set_aside = models.JSONField(default=list)  # Other versions of the user's, which can be brought back.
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
    fingerprints = models.JSONField(default=list)  # By which a candidate's pattern is known again.
    revision = models.TextField(default="")  # A checksum of what a candidate's draft was made from.
    pinned = models.BooleanField(default=False)  # The user made it a candidate, so it stays until they decide.

    state = models.TextField(choices=State, default=State.PENDING)
    reason = models.TextField(default="")  # Why the user dismissed it.
    created_at = models.BigIntegerField(default=0)
    decided_at = models.BigIntegerField(null=True)
    deferred_until = models.BigIntegerField(null=True)

    author = models.TextField(choices=Author, default=Author.MINERS)
    replaced_by = models.ForeignKey("self", null=True, on_delete=models.SET_NULL, related_name="replaced")
    joined_to = models.ForeignKey("self", null=True, on_delete=models.SET_NULL, related_name="joined")

    objects = ProposalQuerySet.as_manager()

    @property
    def by_claude(self) -> bool:
        return self.author == self.Author.CLAUDE

    @property
    def for_all_projects(self) -> bool:
        """A guard is always one project's, whatever the scope of its lesson. So is an agent that was given a folder."""
        if self.kind == self.Kind.AGENT and self.choices.get("folder"):
            return False
        return self.scope == self.Scope.USER and self.home != self.Home.GUARD

    @property
    def is_in_place(self) -> bool:
        """It changes files where they are, and has no home to choose."""
        return self.kind in (self.Kind.REFINEMENT, self.Kind.REPAIR) or bool(self.added_to)

    @property
    def added_to(self) -> str:
        """The file of the installed skill that the user has chosen for its lines, if they have."""
        return "".join(self.choices.get("fields", {}).get("into", []))

    @property
    def skill_name(self) -> str:
        """Of the skill that it is or goes into."""
        return PurePath(self.added_to).parent.name or self.name

    @property
    def joined_ids(self) -> set[str]:
        """The proposals whose lines are in its text, or in a version that was set aside."""
        versions = (self.choices, *(each["choices"] for each in self.set_aside))
        return {id for each in versions for id in each.get("fields", {}).get("joined", [])}

    @property
    def text(self) -> str:
        return self.edited or self.draft


class Effect(models.Model):
    """Whether an accepted proposal has helped so far."""

    proposal = models.OneToOneField(Proposal, primary_key=True, on_delete=models.CASCADE)
    accepted_at = models.BigIntegerField()  # Differs from the proposal's if that was undone and accepted again.
    revision = models.TextField()  # Of everything that it was worked out from.
    data = models.JSONField()  # An `effect.results.Comparison`.
    projects = models.JSONField(default=list)  # The ids of those whose sessions were counted.
    progress = models.BinaryField(default=b"")  # An `effect.progress.Progress`, as MessagePack.


class StoredPattern(models.Model):
    """A row of the Patterns page. Like the tables below, it is rebuilt from the observations."""

    class Status(models.TextChoices):
        CANDIDATE = "candidate", "Ready"
        HELD = "held", "Held back"
        BELOW = "below", "Below the threshold"
        MERGED = "merged", "Part of another"
        FILTERED = "filtered", "Filtered out"

    id = models.TextField(primary_key=True)
    kind = models.TextField()
    key = models.TextField()
    title = models.TextField()
    sample = models.TextField()  # Its typical wording, or its steps.
    project = models.ForeignKey(Project, null=True, on_delete=models.CASCADE)  # None at user level.
    sessions = models.IntegerField()
    last_seen = models.BigIntegerField()
    confidence = models.FloatField()
    usefulness = models.FloatField()
    status = models.TextField(choices=Status)
    reason = models.TextField()
    proposal = models.ForeignKey(Proposal, null=True, on_delete=models.SET_NULL, related_name="patterns")
    revision = models.TextField()
    data = models.BinaryField()  # The whole pattern, as MessagePack.


class MinedProject(models.Model):
    """What the miners found in one project, or in several checkouts of it, before ranking."""

    signature = models.TextField(primary_key=True)  # Of everything that they were given.
    data = models.BinaryField()


class ViewedCandidate(models.Model):
    """One that only a view such as `discover --threshold 2` has shown. It is kept so that its id can be acted on."""

    id = models.TextField(primary_key=True)
    name = models.TextField()
    shown_at = models.BigIntegerField()
    session_ids = models.JSONField()
    data = models.BinaryField()


class StoredOccasion(models.Model):
    """A moment of a session that says something about an installed skill or agent."""

    session = models.ForeignKey(Session, on_delete=models.CASCADE)
    path = models.TextField(db_index=True)
    sign = models.TextField()
    turn_uuid = models.TextField()
    at = models.BigIntegerField()
    text = models.TextField()
    before = models.TextField()
    after = models.TextField()
    steps = models.JSONField()
    direct = models.BooleanField()
    ran = models.JSONField(default=list)


class ScannedSession(models.Model):
    """One whose occasions are stored."""

    session = models.OneToOneField(Session, primary_key=True, on_delete=models.CASCADE)
    stamp = models.TextField()  # Of the session and the files that it was compared with.


class Assignment(models.Model):
    """The user's word on which skills and agents a message is about. It may be none."""

    turn_uuid = models.TextField(primary_key=True)
    session = models.ForeignKey(Session, on_delete=models.CASCADE)
    paths = models.JSONField()
    lesson = models.TextField(default="")  # Shared by the messages that the user has called one lesson.


class DatedBan(models.Model):
    """The earliest time at which a rule that bans a command is known to have stood. Its file's date moves on."""

    id = models.TextField(primary_key=True)  # A checksum of the file and the commands.
    since = models.BigIntegerField()


class LastRefresh(models.Model):
    """One row."""

    stamp = models.TextField(default="")
    projects = models.JSONField(default=dict)  # Each project's signature, by id.


class Ask(models.Model):
    """One call to the user's model, or one reply that was brought in by hand, and what came of it."""

    class State(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    project = models.ForeignKey(Project, null=True, on_delete=models.CASCADE)
    proposal = models.ForeignKey(Proposal, null=True, on_delete=models.CASCADE)  # The one to rewrite, if any.
    state = models.TextField(choices=State, default=State.RUNNING)
    started_at = models.BigIntegerField()
    ended_at = models.BigIntegerField(default=0)
    sessions = models.IntegerField(default=0)  # How many the project had,
    latest = models.BigIntegerField(default=0)  # and when the last of them ended.
    tokens = models.IntegerField(default=0)  # Sent, by our estimate.
    cost_usd = models.FloatField(null=True)  # As the client reports it.
    problem = models.TextField(default="")  # Why it failed.
    outcome = models.JSONField(default=dict)  # What was kept and dropped, or the new wording. Forgetting empties it.
