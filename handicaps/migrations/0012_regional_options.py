from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("handicaps", "0011_league_handicaps"),
    ]

    operations = [
        migrations.CreateModel(
            name="DatedOptions",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("options_text", models.CharField(blank=True, default="", max_length=400)),
                ("starts_on", models.DateField(unique=True)),
            ],
            options={
                "ordering": ["starts_on"],
            },
        ),
    ]
