"""A real SMTP server on loopback, which can also refuse, drop and hang."""

import asyncio
import ssl
from email import message_from_bytes, policy
from threading import Thread

from aiosmtpd.smtp import SMTP, AuthResult

OK, DROP, HANG = "250 OK", "drop", "hang"
# The site asks for TLS everywhere but at 127.0.0.1.
ELSEWHERE = "127.0.0.2"


class MailServer:
    """It takes mail only after a login.

    `replies` are by address, or for "EHLO" or "DATA". Each is a line, `DROP` or `HANG`, or a list of those to be used
    once each. `seen` has every mail that arrived whole, and `received` those that were then accepted.
    """

    def __init__(self, authority=None, *, encryption="starttls", password="secret", mechanism="PLAIN", replies=None):
        self.login, self.replies, self.received = (b"golf@example.org", password.encode()), replies or {}, []
        self.connections, self.offered, self.seen = 0, [], []
        self.host = ELSEWHERE if encryption else "127.0.0.1"
        self.scheme = "smtps" if encryption == "smtps" else "smtp"
        if encryption:
            tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            authority.issue_cert(ELSEWHERE).configure_cert(tls)
        self.loop = asyncio.new_event_loop()

        def session():
            return SMTP(
                self,
                hostname="mail.example.org",
                tls_context=tls if encryption == "starttls" else None,
                require_starttls=encryption == "starttls",
                authenticator=self.authenticate,
                auth_required=True,
                auth_require_tls=encryption == "starttls",
                auth_exclude_mechanism={"PLAIN", "LOGIN"} - {mechanism},
                loop=self.loop,
            )

        listening = self.loop.create_server(session, self.host, 0, ssl=tls if encryption == "smtps" else None)
        self.listener = self.loop.run_until_complete(listening)
        self.port = self.listener.sockets[0].getsockname()[1]
        self.thread = Thread(target=self.loop.run_forever)
        self.thread.start()

    def close(self):
        async def finish():
            self.listener.close()
            sessions = asyncio.all_tasks() - {asyncio.current_task()}
            for session in sessions:
                session.cancel()
            await asyncio.gather(*sessions, return_exceptions=True)

        asyncio.run_coroutine_threadsafe(finish(), self.loop).result()
        self.loop.call_soon_threadsafe(self.loop.stop)
        self.thread.join()
        self.loop.close()

    def url(self, password="secret"):
        return f"{self.scheme}://golf%40example.org:{password}@{self.host}:{self.port}"

    def authenticate(self, server, session, envelope, mechanism, given):
        return AuthResult(success=tuple(given) == self.login, handled=False)

    async def handle_EHLO(self, server, session, envelope, hostname, responses):
        session.host_name = hostname
        self.connections += 1
        answer = await self._answer(server, "EHLO")
        return responses if answer == OK else [answer]

    async def handle_MAIL(self, server, session, envelope, address, options):
        envelope.mail_from = address
        return await self._answer(server, address)

    async def handle_RCPT(self, server, session, envelope, address, options):
        self.offered.append(address)
        envelope.rcpt_tos.append(address)
        return await self._answer(server, address)

    async def handle_DATA(self, server, session, envelope):
        self.seen.append(envelope)
        if (answer := await self._answer(server, "DATA")) == OK:
            self.received.append(envelope)
        return answer

    async def _answer(self, server, key):
        reply = self.replies.get(key, OK)
        if isinstance(reply, list):
            reply = reply.pop(0) if reply else OK
        if reply == DROP:
            server.transport.abort()
        if reply == HANG:
            await asyncio.Event().wait()
        return reply

    @property
    def recipients(self):
        return [address for envelope in self.received for address in envelope.rcpt_tos]


def parsed(envelope):
    return message_from_bytes(envelope.content, policy=policy.default)
