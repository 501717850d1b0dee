import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clubhouse", "0017_marker_rules"),
        ("handicaps", "0013_most_likely_scores"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Attestation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("guest_name", models.CharField(blank=True, max_length=100)),
                ("key", models.CharField(blank=True, db_index=True, max_length=22)),
                ("key_made_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "answer",
                    models.CharField(
                        blank=True, choices=[("signed", "Signed"), ("not_right", "Not Right")], max_length=10
                    ),
                ),
                ("answered_at", models.DateTimeField(null=True)),
                ("comment", models.CharField(blank=True, max_length=300)),
                ("marker_rule", models.PositiveSmallIntegerField(default=0)),
                ("registration_rule", models.PositiveSmallIntegerField(default=0)),
                ("is_unregistered", models.BooleanField(default=False)),
                (
                    "verdict",
                    models.CharField(
                        blank=True, choices=[("accepted", "accepted"), ("dismissed", "dismissed")], max_length=10
                    ),
                ),
                ("reason", models.CharField(blank=True, max_length=300)),
                ("decided_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="AttestationEvent",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("signed", "Signed"),
                            ("not_right", "Not Right"),
                            ("asked_again", "Asked Again"),
                            ("own_marker", "Own Marker"),
                            ("carried_over", "Carried Over"),
                            ("accepted", "Accepted"),
                            ("dismissed", "Dismissed"),
                            ("reopened", "Reopened"),
                        ],
                        max_length=12,
                    ),
                ),
                ("guest_name", models.CharField(blank=True, max_length=100)),
                ("note", models.CharField(blank=True, max_length=300)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Registration",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField()),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_from_card", models.BooleanField(default=False)),
                ("cancelled_at", models.DateTimeField(null=True)),
                (
                    "verdict",
                    models.CharField(
                        blank=True, choices=[("accepted", "accepted"), ("dismissed", "dismissed")], max_length=10
                    ),
                ),
                ("reason", models.CharField(blank=True, max_length=300)),
                ("decided_at", models.DateTimeField(null=True)),
            ],
            options={
                "ordering": ["day", "id"],
            },
        ),
        migrations.AddField(
            model_name="round",
            name="hold",
            field=models.CharField(max_length=12, null=True),
        ),
        migrations.AddIndex(
            model_name="round",
            index=models.Index(condition=models.Q(("hold__isnull", False)), fields=["member"], name="held_rounds"),
        ),
        migrations.AddField(
            model_name="attestation",
            name="decided_by",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="attestation",
            name="marker",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="attestation",
            name="round",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="attestation", to="handicaps.round"
            ),
        ),
        migrations.AddField(
            model_name="attestationevent",
            name="by",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="attestationevent",
            name="round",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="attestation_events", to="handicaps.round"
            ),
        ),
        migrations.AddField(
            model_name="registration",
            name="course",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="clubhouse.course"
            ),
        ),
        migrations.AddField(
            model_name="registration",
            name="decided_by",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="registration",
            name="member",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="registration",
            name="round",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="handicaps.round"
            ),
        ),
        migrations.AddIndex(
            model_name="attestation",
            index=models.Index(
                condition=models.Q(
                    ("verdict", ""),
                    models.Q(
                        models.Q(("marker_rule__gt", 0), models.Q(("answer", "signed"), _negated=True)),
                        ("is_unregistered", True),
                        _connector="OR",
                    ),
                ),
                fields=["round"],
                name="attestations_outstanding",
            ),
        ),
        migrations.AddIndex(
            model_name="registration",
            index=models.Index(fields=["member", "day"], name="registration_member_day"),
        ),
        migrations.AddIndex(
            model_name="registration",
            index=models.Index(
                condition=models.Q(("cancelled_at", None), ("round", None), ("verdict", "")),
                fields=["day"],
                name="registrations_open",
            ),
        ),
    ]
