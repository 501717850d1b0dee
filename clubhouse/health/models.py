from typing import Any

from django.db import models


class HealthRecord(models.Model):
    """What the site has noted while looking after itself, such as which backup last passed its check.

    It is in the database so that every server sees it. It is about this site and not the club, so no backup carries it.
    """

    name = models.CharField(max_length=32, primary_key=True)
    facts = models.JSONField(default=dict)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def read(cls, name: str) -> dict[str, Any]:
        return cls.objects.filter(name=name).values_list("facts", flat=True).first() or {}

    @classmethod
    def write(cls, name: str, facts: dict[str, Any]) -> None:
        """Each record is written only by the jobs of one queue, which take turns."""
        cls.objects.update_or_create(name=name, defaults={"facts": facts})
