import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("ingest", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Proposal",
            fields=[
                ("id", models.TextField(primary_key=True, serialize=False)),
                (
                    "kind",
                    models.TextField(
                        choices=[("candidate", "Candidate"), ("refinement", "Refinement"), ("agent", "Agent")]
                    ),
                ),
                (
                    "home",
                    models.TextField(
                        choices=[("skill", "Skill"), ("rule", "Rule"), ("agent", "Agent"), ("command", "Command")],
                        default="skill",
                    ),
                ),
                ("scope", models.TextField(choices=[("project", "Project"), ("user", "User")], default="project")),
                ("name", models.TextField()),
                ("summary", models.TextField()),
                ("draft", models.TextField()),
                ("edited", models.TextField(default="")),
                ("choices", models.JSONField(default=dict)),
                ("target", models.TextField(default="")),
                ("base_hash", models.TextField(default="")),
                ("session_ids", models.JSONField(default=list)),
                ("turn_uuids", models.JSONField(default=list)),
                ("occurrences", models.IntegerField(default=0)),
                ("days", models.IntegerField(default=0)),
                ("first_seen", models.BigIntegerField(default=0)),
                ("last_seen", models.BigIntegerField(default=0)),
                ("confidence", models.FloatField(default=0)),
                ("usefulness", models.FloatField(default=0)),
                ("details", models.JSONField(default=dict)),
                ("fingerprints", models.JSONField(default=list)),
                ("revision", models.TextField(default="")),
                ("pinned", models.BooleanField(default=False)),
                (
                    "state",
                    models.TextField(
                        choices=[
                            ("pending", "Pending"),
                            ("accepted", "Accepted"),
                            ("deferred", "Deferred"),
                            ("dismissed", "Dismissed"),
                        ],
                        default="pending",
                    ),
                ),
                ("reason", models.TextField(default="")),
                ("created_at", models.BigIntegerField(default=0)),
                ("decided_at", models.BigIntegerField(null=True)),
                ("deferred_until", models.BigIntegerField(null=True)),
                (
                    "project",
                    models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, to="ingest.project"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LastRefresh",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("stamp", models.TextField(default="")),
                ("projects", models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="MinedProject",
            fields=[
                ("signature", models.TextField(primary_key=True, serialize=False)),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="ScannedSession",
            fields=[
                (
                    "session",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="ingest.session",
                    ),
                ),
                ("stamp", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="ViewedCandidate",
            fields=[
                ("id", models.TextField(primary_key=True, serialize=False)),
                ("name", models.TextField()),
                ("shown_at", models.BigIntegerField()),
                ("session_ids", models.JSONField()),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                ("turn_uuid", models.TextField(primary_key=True, serialize=False)),
                ("paths", models.JSONField()),
                ("session", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="ingest.session")),
            ],
        ),
        migrations.CreateModel(
            name="Effect",
            fields=[
                (
                    "proposal",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="detection.proposal",
                    ),
                ),
                ("accepted_at", models.BigIntegerField()),
                ("revision", models.TextField()),
                ("data", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="StoredOccasion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("path", models.TextField(db_index=True)),
                ("sign", models.TextField()),
                ("turn_uuid", models.TextField()),
                ("at", models.BigIntegerField()),
                ("text", models.TextField()),
                ("before", models.TextField()),
                ("after", models.TextField()),
                ("steps", models.JSONField()),
                ("direct", models.BooleanField()),
                ("session", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="ingest.session")),
            ],
        ),
        migrations.CreateModel(
            name="StoredPattern",
            fields=[
                ("id", models.TextField(primary_key=True, serialize=False)),
                ("kind", models.TextField()),
                ("key", models.TextField()),
                ("title", models.TextField()),
                ("sample", models.TextField()),
                ("sessions", models.IntegerField()),
                ("last_seen", models.BigIntegerField()),
                ("confidence", models.FloatField()),
                ("usefulness", models.FloatField()),
                (
                    "status",
                    models.TextField(
                        choices=[
                            ("candidate", "Candidate"),
                            ("below", "Below the threshold"),
                            ("merged", "Part of another"),
                            ("filtered", "Filtered out"),
                        ]
                    ),
                ),
                ("reason", models.TextField()),
                ("revision", models.TextField()),
                ("data", models.BinaryField()),
                (
                    "project",
                    models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, to="ingest.project"),
                ),
                (
                    "proposal",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="patterns",
                        to="detection.proposal",
                    ),
                ),
            ],
        ),
    ]
