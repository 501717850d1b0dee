"""What Docker Compose makes of the shipped files and a club's `.env`. It needs no Docker engine, and starts nothing."""

import json
import os
import re
import shutil
import subprocess

import pytest

from tests.process import ROOT
from tests.proxies import NAME, caddy_path

PASSWORD = "DATABASE_PASSWORD=a long random one\n"
HTTPS = PASSWORD + "COMPOSE_FILE=compose.yaml:compose.https.yaml\n"


def compose_program():
    """Looked for as `.ci/run` does. Compose is a plugin, which Debian's `docker` comes without."""
    if named := os.environ.get("DOCKER_COMPOSE"):
        return [named]
    if not shutil.which("docker") or subprocess.run(["docker", "compose", "version"], capture_output=True).returncode:
        pytest.skip(
            "`docker compose` does not run here. Install Docker's docker-compose-plugin, "
            "or install conda-forge's docker-compose and name it in DOCKER_COMPOSE."
        )
    return ["docker", "compose"]


def compose_config(folder, settings):
    program = compose_program()
    for name in ("compose.yaml", "compose.https.yaml", "Caddyfile"):
        shutil.copy(ROOT / name, folder)
    (folder / ".env").write_text(settings)
    environment = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
    command = [*program, "config", "--format", "json"]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def project(folder, settings):
    read = compose_config(folder, settings)
    assert (read.returncode, read.stderr) == (0, "")
    return json.loads(read.stdout)


def ports_of(read):
    ports = [port for service in read["services"].values() for port in service.get("ports", [])]
    return {f"{port.get('host_ip', '')}:{port['published']}" for port in ports}


def mounts_of(service):
    return {mount["target"]: mount["source"] for mount in service["volumes"]}


def test_a_club_that_asks_for_nothing_new_keeps_its_services_port_and_volumes(tmp_path):
    read = project(tmp_path, PASSWORD)
    site, database = read["services"]["site"], read["services"]["database"]
    assert (read["services"].keys(), read["volumes"].keys()) == ({"site", "database"}, {"data", "database"})
    assert ports_of(read) == {"127.0.0.1:8000"}
    assert (mounts_of(site)["/data"], mounts_of(database)) == ("data", {"/var/lib/postgresql/data": "database"})
    assert [value for name, value in site["environment"].items() if name.startswith("CLUBHOUSE_") and value] == []
    assert site["init"]


def test_the_manuals_settings_put_caddy_in_front_and_keep_the_clubs_volumes(tmp_path):
    [step] = re.findall(r"cat > \.env <<END\n.*?END\n", (ROOT / "docs/deploy.md").read_text(), re.S)
    subprocess.run(["sh", "-c", re.sub(r"(?m)^ +", "", step)], cwd=tmp_path, check=True)
    read = project(tmp_path, (tmp_path / ".env").read_text())
    site, proxy = (read["services"][name] for name in ("site", "proxy"))
    assert ports_of(read) == {":80", ":443", "127.0.0.1:8000"}
    assert site["environment"]["CLUBHOUSE_URL"] == proxy["environment"]["CLUBHOUSE_URL"] == f"https://{NAME}"
    assert site["environment"]["CLUBHOUSE_PROXIES"] == "172.16.0.0/12"
    assert re.fullmatch("[0-9a-f]{48}", site["environment"]["PGPASSWORD"])
    assert mounts_of(proxy) == {"/etc/caddy/Caddyfile": str(tmp_path / "Caddyfile"), "/data": "certificates"}
    assert project(tmp_path, PASSWORD)["volumes"].items() < read["volumes"].items()


@pytest.mark.parametrize("settings", [PASSWORD, f"{HTTPS}CLUBHOUSE_URL=https://{NAME}"], ids=["plain", "https"])
def test_no_log_can_fill_the_disk(tmp_path, settings):
    assert {service["logging"]["driver"] for service in project(tmp_path, settings)["services"].values()} == {"local"}


def test_a_folder_for_backups_has_one_name_on_the_server_and_in_the_site(tmp_path):
    site = project(tmp_path, PASSWORD + "CLUBHOUSE_BACKUPS=/srv/club-backups")["services"]["site"]
    assert site["environment"]["CLUBHOUSE_BACKUPS"] == "/srv/club-backups"
    assert mounts_of(site) == {"/data": "data", "/srv/club-backups": "/srv/club-backups"}


@pytest.mark.parametrize(("settings", "words"), [("", "Put DATABASE_PASSWORD in"), (HTTPS, "Put CLUBHOUSE_URL in")])
def test_a_missing_setting_is_named(tmp_path, settings, words):
    refused = compose_config(tmp_path, settings)
    assert refused.returncode
    assert words in refused.stderr


@pytest.mark.parametrize("address", [f"https://{NAME}", f"https://{NAME}/"])
def test_the_proxys_command_gives_caddy_every_page_of_the_clubs_name(tmp_path, address):
    proxy = project(tmp_path, f"{HTTPS}CLUBHOUSE_URL={address}")["services"]["proxy"]
    *shell, script = proxy["command"]
    # `adapt` prints the settings that `run` would use, and serves nothing.
    before, _after = script.replace("$$", "$").split("caddy run --config /etc/caddy/Caddyfile")
    command = [*shell, f"{before} {caddy_path()} adapt --config Caddyfile"]
    environment = proxy["environment"] | {"PATH": os.defpath, "HOME": str(tmp_path)}
    adapted = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, check=True)
    [server] = json.loads(adapted.stdout)["apps"]["http"]["servers"].values()
    assert [route["match"] for route in server["routes"]] == [[{"host": [NAME]}]]
