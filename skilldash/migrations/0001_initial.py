import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("detection", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Change",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("new", "Added"),
                            ("rule", "Added a rule to"),
                            ("refinement", "Refined"),
                            ("edit", "Edited"),
                            ("retire", "Retired"),
                            ("restore", "Restored"),
                            ("hooks", "Changed the hooks in"),
                        ]
                    ),
                ),
                (
                    "state",
                    models.TextField(
                        choices=[
                            ("writing", "Writing"),
                            ("written", "Written"),
                            ("undoing", "Undoing"),
                            ("undone", "Undone"),
                        ],
                        db_index=True,
                        default="writing",
                    ),
                ),
                ("at", models.BigIntegerField()),
                ("path", models.TextField(db_index=True)),
                ("before", models.BinaryField(null=True)),
                ("after", models.BinaryField(null=True)),
                ("aside", models.TextField(default="")),
                ("folder", models.TextField(default="")),
                ("made_folders", models.JSONField(default=list)),
                (
                    "part_of",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="parts",
                        to="skilldash.change",
                    ),
                ),
                (
                    "proposal",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="changes",
                        to="detection.proposal",
                    ),
                ),
            ],
        ),
    ]
