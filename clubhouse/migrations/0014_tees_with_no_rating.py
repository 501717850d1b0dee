from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clubhouse", "0013_join_link"),
    ]

    operations = [
        migrations.AlterField(
            model_name="tee",
            name="rating",
            field=models.DecimalField(
                blank=True, decimal_places=1, max_digits=4, null=True, verbose_name="rating or SSS"
            ),
        ),
    ]
