"""What is known about sessions that are not stored: not yet, or never again."""

from django.db import models


class HookReport(models.Model):
    """What hooks said about a session whose transcript has not been read yet."""

    session_id = models.TextField(primary_key=True)
    at = models.BigIntegerField()
    source = models.TextField(default="")
    reason = models.TextField(default="")


class Tombstone(models.Model):
    """Keeps something forgotten from being read in again. It holds only a hash: see `ingest.privacy.tombstones`."""

    key = models.IntegerField(primary_key=True)
    at = models.BigIntegerField(default=0)
