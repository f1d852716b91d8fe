from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ingest", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="call",
            name="description",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="call",
            name="parameters",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="call",
            name="prose",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="reply",
            name="remark",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="turn",
            name="pasted",
            field=models.JSONField(default=list),
        ),
    ]
