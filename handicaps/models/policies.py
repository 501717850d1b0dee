from django.db import models

from clubhouse.models import Member


class Rulebook(models.Model):
    """The club's handicap system and its options, as `parse_policy` reads them."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    policy = models.CharField(max_length=50, default="whs")
    # Off, cards and competitions always use the club's own figure, and official indexes are only shown.
    plays_off_official = models.BooleanField(default=True)
    members_type_official = models.BooleanField(default=False)
    # Organisers are warned of an official index that is more days old than this.
    official_stale_after = models.PositiveSmallIntegerField(default=14)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_rulebook")]

    def __str__(self) -> str:
        return self.policy

    @classmethod
    def current(cls) -> "Rulebook":
        return cls.objects.first() or cls()


class Comparison(models.Model):
    """The system that a member last set beside the club's."""

    member = models.OneToOneField(Member, on_delete=models.CASCADE, primary_key=True, related_name="+")
    policy = models.CharField(max_length=50)

    def __str__(self) -> str:
        return self.policy
