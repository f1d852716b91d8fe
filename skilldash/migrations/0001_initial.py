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
                            ("new", "New"),
                            ("rule", "Rule"),
                            ("refinement", "Refinement"),
                            ("edit", "Edit"),
                            ("retire", "Retire"),
                            ("restore", "Restore"),
                            ("hooks", "Hooks"),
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
                        default="writing",
                    ),
                ),
                ("at", models.BigIntegerField()),
                ("path", models.TextField(db_index=True)),
                ("before", models.BinaryField(null=True)),
                ("after", models.BinaryField(null=True)),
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
