from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0007_events_and_formats"),
    ]

    operations = [
        migrations.AlterField(
            model_name="player",
            name="rating",
            field=models.DecimalField(decimal_places=2, max_digits=5, null=True),
        ),
    ]
