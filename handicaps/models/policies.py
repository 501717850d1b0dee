from django.db import models

from clubhouse.models import Member


class Rulebook(models.Model):
    """The club's handicap system and its options, as `parse_policy` reads them."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    policy = models.CharField(max_length=50, default="whs")

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_rulebook")]

    def __str__(self) -> str:
        return self.policy


class Comparison(models.Model):
    """The system that a member last set beside the club's."""

    member = models.OneToOneField(Member, on_delete=models.CASCADE, primary_key=True, related_name="+")
    policy = models.CharField(max_length=50)

    def __str__(self) -> str:
        return self.policy
