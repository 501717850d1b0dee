from typing import Any

from django.db import models

from clubhouse.rules.names import fold, surname_first


class NameKey(models.TextField):
    """The row's `name` without case or accents, so that both databases sort and search it alike."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"editable": False, **kwargs})

    def key(self, name: str) -> str:
        return fold(name)

    def pre_save(self, model_instance: Any, add: bool) -> str:
        key = self.key(model_instance.name)
        setattr(model_instance, self.attname, key)
        return key


class SurnameKey(NameKey):
    def key(self, name: str) -> str:
        return surname_first(name)
