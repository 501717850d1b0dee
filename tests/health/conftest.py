import shutil
from types import SimpleNamespace

import pytest

from clubhouse.backups import room
from clubhouse.health import visits


@pytest.fixture(autouse=True)
def data_folder(settings, tmp_path, monkeypatch):
    """Each test has its own, in a site that does not say where it listens."""
    settings.DATA_FOLDER = tmp_path / "data"
    settings.DATA_FOLDER.mkdir()
    monkeypatch.setenv(visits._LISTENING_ON, "")
    monkeypatch.setenv(visits._LISTENING_SINCE, "")
    return settings.DATA_FOLDER


@pytest.fixture(autouse=True)
def disk(monkeypatch):
    """Set `free`. The real disk's room would decide whether all is well."""
    usage = SimpleNamespace(free=50 * 2**30)
    monkeypatch.setattr(room, "shutil", SimpleNamespace(disk_usage=lambda folder: shutil.disk_usage(folder) and usage))
    return usage


@pytest.fixture
def named_folder(settings, tmp_path):
    settings.BACKUP_FOLDER = tmp_path / "drive"
    settings.BACKUP_FOLDER.mkdir()
    return settings.BACKUP_FOLDER
