"""The job that tries the site's own address, as a phone would. It asks no other host, and follows no redirect."""

import re
import socket
import ssl
from dataclasses import asdict, dataclass, replace
from datetime import timedelta
from enum import StrEnum
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from time import time
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.urls import reverse
from django_tasks import task

from clubhouse.health.models import HealthRecord

_RECORD = "public-address"
_SECONDS_OF_PATIENCE = 10
# These are reserved for manuals, so one is never the club's own.
_EXAMPLE_HOST = re.compile(r"(.+\.)?example(\.(com|net|org))?\.?")
_LONGEST_WARNING = timedelta(days=14)
# OpenSSL's X509_V_ERR_CERT_HAS_EXPIRED.
_HAS_EXPIRED = 10


class Answer(StrEnum):
    OK = "ok"
    UNKNOWN_NAME = "unknown-name"
    SILENCE = "silence"
    NOT_THE_SITE = "not-the-site"
    EXPIRED_CERTIFICATE = "expired-certificate"
    BAD_CERTIFICATE = "bad-certificate"


@dataclass(frozen=True)
class Attempt:
    """The latest try. Times are in seconds since 1970. `failing_since` began this unbroken run of failures."""

    address: str
    at: float
    answer: str
    failing_since: float | None = None
    certificate_ends: float | None = None
    certificate_is_overdue: bool = False


def is_an_example() -> bool:
    return bool(_EXAMPLE_HOST.fullmatch(urlsplit(settings.PUBLIC_URL).hostname or ""))


def last_attempt() -> Attempt | None:
    record = HealthRecord.read(_RECORD)
    return Attempt(**record) if record.get("address") == settings.PUBLIC_URL else None


@task(queue_name="upkeep")
def try_public_address() -> None:
    if not settings.PUBLIC_URL or is_an_example():
        return
    earlier, now = last_attempt(), time()
    answer, certificate = _ask()
    attempt = Attempt(settings.PUBLIC_URL, now, answer)
    if answer != Answer.OK:
        attempt = replace(attempt, failing_since=(earlier and earlier.failing_since) or now)
    if certificate:
        begins, ends = (ssl.cert_time_to_seconds(certificate[name]) for name in ("notBefore", "notAfter"))
        # Proxies renew one with a third of its life left, and some lives are only days.
        warning = min((ends - begins) / 6, _LONGEST_WARNING.total_seconds())
        attempt = replace(attempt, certificate_ends=ends, certificate_is_overdue=ends - now < warning)
    HealthRecord.write(_RECORD, asdict(attempt))


def _ask() -> tuple[Answer, dict[str, Any] | None]:
    url = urlsplit(settings.PUBLIC_URL)
    connect = HTTPSConnection if url.scheme == "https" else HTTPConnection
    connection, certificate = connect(url.netloc, timeout=_SECONDS_OF_PATIENCE), None
    try:
        connection.connect()
        if isinstance(connection.sock, ssl.SSLSocket):
            certificate = connection.sock.getpeercert()
        connection.request("GET", reverse("health"))
        with connection.getresponse() as response:
            is_ours = response.status == HTTPStatus.OK and response.read(8) == b"ok\n"
        return Answer.OK if is_ours else Answer.NOT_THE_SITE, certificate
    except ssl.SSLCertVerificationError as error:
        return Answer.EXPIRED_CERTIFICATE if error.verify_code == _HAS_EXPIRED else Answer.BAD_CERTIFICATE, None
    except ssl.SSLError:
        return Answer.BAD_CERTIFICATE, None
    except (socket.gaierror, UnicodeError):
        return Answer.UNKNOWN_NAME, None
    except OSError:
        return Answer.SILENCE, certificate
    except HTTPException:
        return Answer.NOT_THE_SITE, certificate
    finally:
        connection.close()
