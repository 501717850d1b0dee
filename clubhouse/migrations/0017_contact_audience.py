from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clubhouse", "0016_member_details"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="member",
            name="hides_contact_details",
        ),
        migrations.AddField(
            model_name="member",
            name="contact_shown_to",
            field=models.CharField(
                choices=[
                    ("opponents", "The committee, and a current opponent"),
                    ("committee", "Only the committee"),
                    ("admins", "Only the club's admins"),
                ],
                db_default="opponents",
                default="opponents",
                max_length=10,
                verbose_name="who sees the phone and email",
            ),
        ),
    ]
