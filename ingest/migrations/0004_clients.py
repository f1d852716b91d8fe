from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ingest", "0003_exclusion"),
    ]

    operations = [
        migrations.AddField(
            model_name="session",
            name="client",
            field=models.TextField(default="claude-code"),
        ),
    ]
