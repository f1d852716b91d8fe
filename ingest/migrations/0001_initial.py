import django.db.models.deletion
from django.db import migrations, models

import ingest.vocabulary


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="HookReport",
            fields=[
                ("session_id", models.TextField(primary_key=True, serialize=False)),
                ("at", models.BigIntegerField()),
                ("source", models.TextField(default="")),
                ("reason", models.TextField(default="")),
            ],
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("path", models.TextField(unique=True)),
                ("session_id", models.TextField(db_index=True, default="")),
                ("size", models.BigIntegerField(default=0)),
                ("modified_ns", models.BigIntegerField(default=0)),
                ("offset", models.BigIntegerField(default=0)),
                ("fingerprint", models.TextField(default="")),
                ("rewritten", models.BooleanField(default=False)),
                ("reader_version", models.IntegerField(default=0)),
                ("state", models.BinaryField(default=b"")),
                ("skipped_lines", models.IntegerField(default=0)),
                ("error", models.TextField(default="")),
            ],
        ),
        migrations.CreateModel(
            name="Tombstone",
            fields=[
                ("key", models.IntegerField(primary_key=True, serialize=False)),
                ("at", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Project",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("path", models.TextField(unique=True)),
                ("name", models.TextField()),
                ("excluded", models.BooleanField(default=False)),
                ("separate", models.BooleanField(default=False)),
                (
                    "merged_into",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="merged",
                        to="ingest.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Session",
            fields=[
                ("id", models.TextField(primary_key=True, serialize=False)),
                ("origin", models.TextField(default=ingest.vocabulary.Origin["TRANSCRIPT"])),
                ("cwd", models.TextField(default="")),
                ("branch", models.TextField(default="")),
                ("client_version", models.TextField(default="")),
                ("title", models.TextField(default="")),
                ("opened_at", models.BigIntegerField(default=0)),
                ("forked_from", models.TextField(default="")),
                ("offered_skills", models.JSONField(default=list)),
                ("hook_source", models.TextField(default="")),
                ("hook_reason", models.TextField(default="")),
                ("stale", models.BooleanField(db_index=True, default=True)),
                ("digested_at", models.BigIntegerField(default=0)),
                ("family", models.TextField(default="")),
                ("started_at", models.BigIntegerField(db_index=True, default=0)),
                ("ended_at", models.BigIntegerField(default=0)),
                ("headless", models.BooleanField(default=False)),
                ("model", models.TextField(default="")),
                ("input_tokens", models.BigIntegerField(default=0)),
                ("output_tokens", models.BigIntegerField(default=0)),
                ("cache_read_tokens", models.BigIntegerField(default=0)),
                ("cache_write_tokens", models.BigIntegerField(default=0)),
                ("source", models.TextField(default="")),
                ("reason", models.TextField(default="")),
                ("tier", models.TextField(default="")),
                ("intent", models.TextField(default="")),
                ("workflow", models.TextField(default="")),
                ("outcome", models.TextField(default="")),
                ("summary", models.JSONField(default=dict)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sessions", to="ingest.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SearchEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digested_at", models.BigIntegerField()),
                ("session", models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, to="ingest.session")),
            ],
        ),
        migrations.CreateModel(
            name="Reply",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.BigIntegerField(unique=True)),
                ("at", models.BigIntegerField()),
                ("position", models.BigIntegerField()),
                ("agent", models.TextField(default="")),
                ("model", models.TextField()),
                ("text", models.TextField()),
                ("input_tokens", models.BigIntegerField()),
                ("output_tokens", models.BigIntegerField()),
                ("cache_read_tokens", models.BigIntegerField()),
                ("cache_write_tokens", models.BigIntegerField()),
                ("session", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="ingest.session")),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Label",
            fields=[
                ("uuid", models.TextField(primary_key=True, serialize=False)),
                ("kind", models.TextField()),
                ("session", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="ingest.session")),
            ],
        ),
        migrations.CreateModel(
            name="Holder",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.BigIntegerField()),
                ("position", models.BigIntegerField()),
                ("session", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="ingest.session")),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.BigIntegerField(unique=True)),
                ("at", models.BigIntegerField()),
                ("position", models.BigIntegerField()),
                ("agent", models.TextField(default="")),
                ("kind", models.TextField(db_index=True)),
                ("name", models.TextField(default="")),
                ("text", models.TextField(default="")),
                ("session", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="ingest.session")),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Call",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.BigIntegerField(unique=True)),
                ("at", models.BigIntegerField()),
                ("position", models.BigIntegerField()),
                ("agent", models.TextField(default="")),
                ("name", models.TextField()),
                ("tool", models.TextField()),
                ("target", models.TextField()),
                ("steps", models.TextField(default="")),
                ("step", models.TextField(default="")),
                ("old", models.TextField(default="")),
                ("new", models.TextField(default="")),
                ("skill", models.TextField(default="")),
                ("call_id", models.TextField(default="")),
                ("outcome", models.TextField()),
                ("ended_at", models.BigIntegerField(default=0)),
                ("output", models.TextField(default="")),
                ("run", models.TextField(default="")),
                ("session", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="ingest.session")),
            ],
        ),
        migrations.CreateModel(
            name="AgentRun",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("turn_uuid", models.TextField(default="")),
                ("at", models.BigIntegerField()),
                ("agent", models.TextField(default="")),
                ("agent_type", models.TextField()),
                ("description", models.TextField(default="")),
                ("background", models.BooleanField(default=False)),
                ("outcome", models.TextField()),
                ("duration_ms", models.BigIntegerField(null=True)),
                ("calls", models.IntegerField(default=0)),
                ("session", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="ingest.session")),
            ],
        ),
        migrations.CreateModel(
            name="Activation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("turn_uuid", models.TextField(default="")),
                ("at", models.BigIntegerField()),
                ("skill", models.TextField(db_index=True)),
                ("route", models.TextField()),
                ("forked", models.BooleanField(default=False)),
                ("agent", models.TextField(default="")),
                ("calls", models.IntegerField(default=0)),
                ("failed_calls", models.IntegerField(default=0)),
                ("session", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="ingest.session")),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.BigIntegerField(db_index=True)),
                ("turns", models.IntegerField(default=0)),
                ("automated_turns", models.IntegerField(default=0)),
                ("interruptions", models.IntegerField(default=0)),
                ("calls", models.IntegerField(default=0)),
                ("failed_calls", models.IntegerField(default=0)),
                ("agent_calls", models.IntegerField(default=0)),
                ("input_tokens", models.BigIntegerField(default=0)),
                ("output_tokens", models.BigIntegerField(default=0)),
                ("cache_read_tokens", models.BigIntegerField(default=0)),
                ("cache_write_tokens", models.BigIntegerField(default=0)),
                ("agent_tokens", models.BigIntegerField(default=0)),
                ("session", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="ingest.session")),
            ],
        ),
        migrations.CreateModel(
            name="Turn",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.BigIntegerField(unique=True)),
                ("at", models.BigIntegerField()),
                ("position", models.BigIntegerField()),
                ("agent", models.TextField(default="")),
                ("uuid", models.TextField(db_index=True)),
                ("arrival", models.TextField()),
                ("text", models.TextField()),
                ("command", models.TextField(default="")),
                ("automated", models.BooleanField(default=False)),
                ("kind", models.TextField(default="other")),
                ("intent", models.TextField(default="")),
                ("workflow", models.TextField(default="")),
                ("outcome", models.TextField(default="")),
                ("phase", models.TextField(default="")),
                ("before", models.TextField(default="")),
                ("after", models.TextField(default="")),
                ("active_skills", models.JSONField(default=list)),
                ("session", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="ingest.session")),
            ],
        ),
        migrations.AddIndex(
            model_name="session",
            index=models.Index(fields=["project", "origin", "digested_at", "id"], name="session_listing"),
        ),
        migrations.AddConstraint(
            model_name="holder",
            constraint=models.UniqueConstraint(fields=("key", "session"), name="one_holder"),
        ),
        migrations.AddIndex(
            model_name="call",
            index=models.Index(
                condition=models.Q(("tool", "shell")),
                fields=["outcome", "step", "at", "session", "tool"],
                name="call_step",
            ),
        ),
        migrations.AddIndex(
            model_name="call",
            index=models.Index(condition=models.Q(("tool", "skill")), fields=["outcome"], name="call_skill"),
        ),
        migrations.AddIndex(
            model_name="turn",
            index=models.Index(fields=["intent", "workflow", "outcome", "at", "session"], name="turn_work"),
        ),
        migrations.AddIndex(
            model_name="turn",
            index=models.Index(
                condition=models.Q(("kind", "correction")), fields=["kind", "at", "session"], name="turn_correction"
            ),
        ),
    ]
