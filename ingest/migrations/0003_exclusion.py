from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ingest", "0002_evidence"),
    ]

    operations = [
        migrations.AddField(
            model_name="project",
            name="before_merge",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="session",
            name="parked",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="session",
            name="visited",
            field=models.JSONField(default=list),
        ),
    ]
