import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ingest", "0004_clients"),
    ]

    operations = [
        migrations.AddField(
            model_name="tally",
            name="model",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="tally",
            name="unknown_calls",
            field=models.IntegerField(default=0),
        ),
        migrations.CreateModel(
            name="Setback",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.BigIntegerField(db_index=True)),
                ("turn_uuid", models.TextField(db_index=True)),
                ("at", models.BigIntegerField()),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("failed", "Failed"),
                            ("masked", "Printed an error, but exited 0"),
                            ("refused", "Refused"),
                            ("correction", "Correction"),
                        ]
                    ),
                ),
                ("ms", models.BigIntegerField()),
                ("tokens", models.BigIntegerField()),
                ("session", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="ingest.session")),
            ],
            options={
                "indexes": [models.Index(fields=["kind", "at", "session", "ms", "tokens"], name="setback_costs")],
            },
        ),
        # Tallies, setbacks and outcomes are worked out again by the next ingestion.
        migrations.RunSQL("UPDATE ingest_session SET stale = TRUE", migrations.RunSQL.noop),
    ]
