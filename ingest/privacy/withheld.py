"""Bookmarks for files that are not to be stored. They spare reading a file again without naming it."""

from hashlib import blake2b

from django.db.models import QuerySet

from ingest.config import Config
from ingest.models import Source

PREFIX = "withheld:"


def withheld_path(path: str, config: Config) -> str:
    """It changes with the settings that withhold files, so that each file is then considered again."""
    return _stem(config) + _hash(path)


def withhold(sources: QuerySet[Source], config: Config) -> None:
    rows = list(sources.exclude(path__startswith=PREFIX).values_list("path", "size", "modified_ns", "reader_version"))
    sources.exclude(path__startswith=PREFIX).delete()
    Source.objects.bulk_create(
        (
            Source(path=withheld_path(path, config), size=size, modified_ns=modified, reader_version=version)
            for path, size, modified, version in rows
        ),
        ignore_conflicts=True,
    )


def drop_outdated(config: Config) -> None:
    Source.objects.filter(path__startswith=PREFIX).exclude(path__startswith=_stem(config)).delete()


def reconsider() -> None:
    """For when files were withheld for a reason that has gone, although the settings are the same."""
    Source.objects.filter(path__startswith=PREFIX).delete()


def _stem(config: Config) -> str:
    return f"{PREFIX}{_hash(repr((config.exclude_projects, config.max_age_days, config.max_sessions)))}:"


def _hash(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=10).hexdigest()
