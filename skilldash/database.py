"""Creating and upgrading the database, which every command does by itself."""

import sqlite3
from contextlib import closing
from pathlib import Path

from django.apps import apps
from django.core.management import call_command
from django.db import connection, transaction

from ingest import clock
from ingest.errors import UserError
from ingest.folders import database_path, private_folder
from ingest.lock import ingest_lock
from skilldash.backups import restore_backup

Migrations = set[tuple[str, str]]


def prepare_database() -> None:
    private_folder()
    if not _needs_migration():
        return
    with ingest_lock():
        if not _needs_migration():
            return
        if not _applied():
            restore_backup()
        if not _applied():
            _create()
        elif _needs_migration():
            _upgrade()


def _create() -> None:
    """Straight from the models, in a fraction of the time that replaying the migrations takes.

    A test holds the two to the same schema.
    """
    from django.db.migrations.recorder import MigrationRecorder

    with connection.cursor() as cursor:
        cursor.execute("PRAGMA page_size=16384")  # Rows are stored a fifth faster than with 4 kB.
        cursor.execute("PRAGMA journal_mode=WAL")
    with connection.schema_editor() as editor:
        for model in apps.get_models():
            editor.create_model(model)
        if MigrationRecorder.Migration._meta.db_table not in connection.introspection.table_names():
            editor.create_model(MigrationRecorder.Migration)
        recorder = MigrationRecorder(connection)
        for app, name in sorted(shipped_migrations()):
            recorder.record_applied(app, name)


def _upgrade() -> None:
    _back_up()
    # Left to itself, Django can commit a migration and be killed before it has recorded it.
    with connection.constraint_checks_disabled(), transaction.atomic():
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def _needs_migration() -> bool:
    applied, shipped = _applied(), shipped_migrations()
    if applied - shipped:
        raise UserError(
            f"The database {database_path()} was written by a newer skilldash and is left untouched; "
            "upgrade skilldash to open it."
        )
    return applied != shipped


def _applied() -> Migrations:
    with connection.cursor() as cursor:
        if "django_migrations" not in connection.introspection.table_names(cursor):
            return set()
        return set(cursor.execute("SELECT app, name FROM django_migrations").fetchall())


def shipped_migrations() -> Migrations:
    """Known by file name: Django's loader would import every migration at each start."""
    return {
        (app.label, file.stem)
        for app in apps.get_app_configs()
        for file in Path(app.path, "migrations").glob("[0-9]*.py")
    }


def _back_up() -> None:
    connection.ensure_connection()
    with closing(sqlite3.connect(private_folder("backups") / f"skilldash-{clock.now()}.sqlite3")) as copy:
        connection.connection.backup(copy)
