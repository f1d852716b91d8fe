from django.db import models

from ingest.models.sessions import Session


class SearchEntry(models.Model):
    """Ties a row of the search index, which has the same id, to the session as it was when that row was made."""

    session = models.OneToOneField(Session, on_delete=models.CASCADE)
    digested_at = models.BigIntegerField()
