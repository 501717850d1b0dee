from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clubhouse", "0015_notices"),
    ]

    operations = [
        migrations.AddField(
            model_name="member",
            name="category",
            field=models.CharField(
                blank=True,
                db_default="",
                default="",
                help_text="Optional. The club's own word for the membership, such as Full, Five-day or Junior.",
                max_length=50,
                verbose_name="category",
            ),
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
        migrations.AddField(
            model_name="member",
            name="national_id",
            field=models.CharField(
                blank=True,
                db_default="",
                default="",
                help_text="Optional. Their number with the national golf body, such as a GHIN number or a CDH ID.",
                max_length=20,
                verbose_name="national ID",
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="phone",
            field=models.CharField(blank=True, db_default="", default="", max_length=40, verbose_name="phone"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(
                condition=models.Q(("national_id", ""), _negated=True),
                fields=("national_id",),
                name="member_national_id_unique",
            ),
        ),
    ]
