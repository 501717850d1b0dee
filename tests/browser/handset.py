"""A person with a phone: they tap a place on the screen, and whatever the engine finds there gets the tap."""

import re
import time
from contextlib import contextmanager, suppress
from urllib.parse import urljoin

from selenium.common import WebDriverException
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput

from tests.build import PASSWORD

# Only a failing test waits this long.
PATIENCE_SECONDS = 60
FIND = """const [selector, words] = arguments;
    return [...document.querySelectorAll(selector)]
        .find((each) => each.getClientRects().length && each.textContent.includes(words));"""
BRING_INTO_VIEW = """const [element, across] = arguments;
    element.scrollIntoView({block: "center", inline: "nearest"});
    const box = element.getBoundingClientRect();
    return [Math.round(box.left + box.width * across), Math.round(box.top + box.height / 2)];"""
HAS_ARRIVED = """return !document.documentElement.dataset.leftBehind
    && document.readyState === "complete" && location.protocol !== "about:";"""


def eventually(read, accept=bool):
    """What `read` gives, once it is acceptable. A page that is being replaced is read again."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(WebDriverException):
            if accept(value := read()):
                return value
        time.sleep(0.1)
    value = read()
    assert accept(value), f"Still {value!r}"
    return value


class Handset:
    def __init__(self, name, driver, pointer):
        self.name, self.driver, self.pointer = name, driver, pointer

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def open(self, address):
        self.driver.get(address)

    def sign_in(self, site, name):
        self.open(f"{site}/cards/help/")
        self.driver.delete_all_cookies()
        self.open(f"{site}/sign-in/")
        self.find("[name=username]").send_keys(name)
        self.find("[name=password]").send_keys(PASSWORD)
        self.follow("button", "Sign in")

    def use_cookies(self, site, cookies):
        """Hold only these, by name. A session's cookie is a quick way to be signed in."""
        # A driver sets cookies only for the site that it is on.
        self.open(urljoin(site, "/cards/help/"))
        self.driver.delete_all_cookies()
        for name, value in cookies.items():
            self.driver.add_cookie({"name": name, "value": value, "path": "/"})

    def find(self, selector, words=""):
        """The first element on show that matches and has these words in it."""
        return eventually(lambda: self.run(FIND, selector, words))

    def text(self, selector):
        shown = self.run("return document.querySelector(arguments[0])?.innerText ?? ''", selector)
        return " ".join(shown.split())

    def sees(self, selector, pattern):
        eventually(lambda: self.text(selector), re.compile(pattern).search)

    def tap(self, selector, words="", across=0.5):
        """`across` is how far from the element's left edge to its right the finger lands."""
        # A live page may replace the element between finding it and measuring it.
        x, y = eventually(lambda: self.run(BRING_INTO_VIEW, self.run(FIND, selector, words), across))
        self.tap_at(x, y)

    def tap_at(self, x, y):
        actions = ActionBuilder(self.driver, mouse=PointerInput(self.pointer, "finger"), duration=0)
        actions.pointer_action.move_to_location(x, y).pointer_down().pointer_up()
        actions.perform()

    def follow(self, selector, words="", across=0.5):
        """Tap, and wait for the page that the tap opens."""
        with self._leaving_the_page():
            self.tap(selector, words, across)

    def reload(self):
        # Firefox's driver has a reload that goes round the service worker, as nobody's thumb does.
        with self._leaving_the_page():
            self.run("location.reload()")

    @contextmanager
    def _leaving_the_page(self):
        self.run("document.documentElement.dataset.leftBehind = true")
        yield
        eventually(lambda: self.run(HAS_ARRIVED))

    @property
    def path(self):
        return self.run("return location.pathname")
