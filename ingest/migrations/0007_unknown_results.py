from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("ingest", "0006_usage_indexes"),
    ]

    operations = [
        # Outcomes and summaries are worked out again by the next ingestion.
        migrations.RunSQL("UPDATE ingest_session SET stale = TRUE", migrations.RunSQL.noop),
    ]
