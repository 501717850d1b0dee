from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clubhouse", "0016_member_details"),
    ]

    operations = [
        migrations.AddField(
            model_name="club",
            name="marker_rule",
            field=models.PositiveSmallIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="club",
            name="markers_since",
            field=models.DateField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="club",
            name="registration_rule",
            field=models.PositiveSmallIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="club",
            name="registrations_since",
            field=models.DateField(editable=False, null=True),
        ),
    ]
