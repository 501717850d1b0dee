"""The site behind the shipped Caddyfile, and behind the nginx configuration in the manual, on loopback."""

from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from clubhouse.middleware.limits import MOST_BYTES_FROM_A_MEMBER
from tests.build import PASSWORD
from tests.matches.test_streams import Stream, prepared
from tests.phones import CSRF, Phone
from tests.ports import ReservedPort
from tests.process import Installation
from tests.proxies import NAME, PROXIES

KEY = "k" * 32
ADDRESSES_WITH_KEYS = [
    f"/{start}/{KEY}/" for start in ("c", "b", "setup", "join", "joining", "unsubscribe", "password/MQ")
]


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    site, plan = prepared(tmp_path_factory.mktemp("site"), CLUBHOUSE_URL=f"https://{NAME}")
    with site.start() as server:
        yield SimpleNamespace(server=server, plan=plan)


@pytest.fixture(scope="module", params=PROXIES)
def proxy(request, running, tmp_path_factory):
    with PROXIES[request.param](tmp_path_factory.mktemp("proxy"), running.server.port) as started:
        yield started


@pytest.fixture
def own_number(proxy):
    """The proxies share a site, so each needs visitors and a card that the other has not used."""
    return list(PROXIES).index(proxy.name)


def ask(connection, path, form=None, **headers):
    headers = {"Host": NAME, "Cookie": f"csrftoken={CSRF}", "Origin": f"https://{NAME}", **headers}
    body = form and urlencode(form | {"csrfmiddlewaretoken": CSRF})
    connection.request(
        "POST" if form else "GET", path, body, headers | {"Content-Type": "application/x-www-form-urlencoded"}
    )
    return connection.getresponse()


def test_signing_in_over_tls_and_the_throttle_for_each_address(proxy, own_number):
    guesser, olive = f"127.0.{own_number}.2", f"127.0.{own_number}.3"

    def sign_in(source, password, **headers):
        return ask(proxy.connect(source), "/sign-in/", {"username": "Olive Organiser", "password": password}, **headers)

    # A forged header must not give a guesser a new address each time.
    tries = [sign_in(guesser, "wrong", **{"X-Forwarded-For": f"192.0.2.{n}"}).status for n in range(5)]
    assert (tries, sign_in(guesser, PASSWORD).status) == ([200] * 4 + [429], 429)
    signed_in = sign_in(olive, PASSWORD)
    assert signed_in.status == 302
    assert all("Secure" in cookie for cookie in signed_in.headers.get_all("Set-Cookie"))
    assert signed_in.getheader("Strict-Transport-Security") == "max-age=31536000"
    assert ask(HTTPConnection("127.0.0.1", proxy.plain), "/chess/").getheader("Location") == f"https://{NAME}/chess/"


def test_a_form_from_another_site_is_refused(proxy):
    form = {"username": "Olive Organiser", "password": PASSWORD}
    assert ask(proxy.connect(), "/sign-in/", form, Origin="https://elsewhere.example").status == 403


def test_a_members_largest_upload_arrives_whole(proxy, running):
    """The form's own fields come after the file, so it is accepted only if they arrive too."""
    file = SimpleUploadedFile("large.bin", bytes(MOST_BYTES_FROM_A_MEMBER - 10_000))
    form = {"file": file, "username": "Olive Organiser", "password": PASSWORD, "csrfmiddlewaretoken": CSRF}
    cookies = f"csrftoken={CSRF}; sessionid={running.plan['organiser']}"
    headers = {"Host": NAME, "Origin": f"https://{NAME}", "Cookie": cookies, "Content-Type": MULTIPART_CONTENT}
    connection = proxy.connect()
    connection.request("POST", "/sign-in/", encode_multipart(BOUNDARY, form), headers)
    assert connection.getresponse().getheader("Location") == "/"


def test_the_stream_gets_through_and_keys_stay_out_of_the_logs(proxy, running, own_number):
    plan, phone = running.plan, Phone(running.plan["groups"][own_number])
    assert ask(proxy.connect(), f"/b/{plan['key']}/").status == 302
    assert ask(proxy.connect(), f"/c/{phone.group['key']}/").getheader("Referrer-Policy") == "strict-origin"
    stream = Stream(0, plan["live"], plan["public"], proxy.connect(), Host=NAME)
    version, before = stream.frame()
    assert phone.send(running.server.port, [phone.edit(*phone.group["to_come"][0])])[0] == 200
    # The first score of the day also starts play, which is a second change.
    assert "In play" in stream.reach(version + (1 if "In play" in before else 2))[1]
    assert ask(proxy.connect(), "/chess/help/").read()
    ask(proxy.connect(), "/healthz").read()
    logs = proxy.log + running.server.log
    assert {"caddy": "upstream roundtrip", "nginx": "/chess/help/"}[proxy.name] in logs
    assert plan["key"] not in logs
    assert phone.group["key"] not in logs


@pytest.mark.parametrize("name", PROXIES)
def test_with_the_site_stopped_a_proxy_says_so_and_logs_no_key(tmp_path, name):
    with ReservedPort() as silent, PROXIES[name](tmp_path, silent) as proxy:
        for address in [*ADDRESSES_WITH_KEYS, "/"]:
            answer = ask(proxy.connect(), address, Cookie=f"board_key={KEY}")
            assert (answer.status, answer.getheader("Content-Type").split(";")[0]) == (503, "text/plain")
            assert b"Scores on your phone are kept" in answer.read()
            assert ask(HTTPConnection("127.0.0.1", proxy.plain), address).getheader("Location").endswith(address)
    assert "connection refused" in proxy.log.lower()
    assert KEY not in proxy.log


def test_a_proxy_that_says_nothing_is_not_redirected_and_one_that_says_http_is(running):
    direct = HTTPConnection("127.0.0.1", running.server.port)
    here = f"localhost:{running.server.port}"
    form = {"username": "Olive Organiser", "password": PASSWORD}
    assert ask(direct, "/sign-in/", form, Host=here, Origin=f"http://{here}").getheader("Location") == "/"
    direct.close()
    assert ask(direct, "/sign-in/", form, Host=here, Origin="http://elsewhere.example").status == 403
    direct.close()
    assert ask(direct, "/", **{"X-Forwarded-Proto": "http"}).getheader("Location") == f"https://{NAME}/"


def test_an_https_address_passes_the_deployment_checks(tmp_path):
    def check(url):
        return Installation(tmp_path, CLUBHOUSE_URL=url).run("check", "--deploy", "--fail-level", "WARNING").returncode

    assert (check(f"https://{NAME}"), check(f"http://{NAME}")) == (0, 1)


@pytest.mark.parametrize(
    ("variable", "value"),
    [("CLUBHOUSE_PROXIES", "nginx"), ("CLUBHOUSE_MOST_STREAMS", "lots"), ("CLUBHOUSE_SECRET_KEY", "abc")],
)
def test_a_bad_setting_is_named(tmp_path, variable, value):
    refused = Installation(tmp_path, **{variable: value}).run("serve")
    assert (refused.returncode, refused.stderr.startswith(variable)) == (1, True)
