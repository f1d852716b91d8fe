from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("skilldash", "0003_undoing_in_place"),
    ]

    operations = [
        migrations.AddField(
            model_name="change",
            name="is_link",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="change",
            name="kind",
            field=models.TextField(
                choices=[
                    ("new", "Added"),
                    ("rule", "Added a rule to"),
                    ("refinement", "Refined"),
                    ("edit", "Edited"),
                    ("retire", "Retired"),
                    ("restore", "Restored"),
                    ("hooks", "Changed the hooks in"),
                    ("repair", "Repaired"),
                    ("guard", "Changed a guard in"),
                    ("share", "Shared"),
                ]
            ),
        ),
    ]
