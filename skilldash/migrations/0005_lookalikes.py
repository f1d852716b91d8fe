from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("skilldash", "0004_links")]

    operations = [migrations.AddField(model_name="change", name="lookalikes", field=models.JSONField(null=True))]
