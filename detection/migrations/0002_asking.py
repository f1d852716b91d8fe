import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("detection", "0001_initial"),
        ("ingest", "0002_evidence"),
    ]

    operations = [
        migrations.AddField(
            model_name="proposal",
            name="author",
            field=models.TextField(choices=[("skilldash", "Miners"), ("claude", "Claude")], default="skilldash"),
        ),
        migrations.AddField(
            model_name="proposal",
            name="replaced_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="replaced",
                to="detection.proposal",
            ),
        ),
        migrations.CreateModel(
            name="Ask",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    models.TextField(
                        choices=[
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="running",
                    ),
                ),
                ("started_at", models.BigIntegerField()),
                ("ended_at", models.BigIntegerField(default=0)),
                ("sessions", models.IntegerField(default=0)),
                ("latest", models.BigIntegerField(default=0)),
                ("tokens", models.IntegerField(default=0)),
                ("cost_usd", models.FloatField(null=True)),
                ("problem", models.TextField(default="")),
                ("outcome", models.JSONField(default=dict)),
                (
                    "project",
                    models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, to="ingest.project"),
                ),
                (
                    "proposal",
                    models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, to="detection.proposal"),
                ),
            ],
        ),
    ]
