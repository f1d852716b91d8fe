from django.db import models


class SearchMark(models.Model):
    """How far one of the search indexes has been filled."""

    name = models.TextField(primary_key=True)
    last_id = models.BigIntegerField(default=0)
