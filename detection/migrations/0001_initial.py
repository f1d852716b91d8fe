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
    ]
