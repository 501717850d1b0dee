"""Safari's, Firefox's and Chrome's engines at a phone's size, through WebDriver.

Each driver is named by its path, so Selenium never looks for one to download.
"""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium import webdriver

from tests.browser.screens import HEIGHT, WIDTH, ChromiumHandset, FirefoxHandset, WebKitHandset
from tests.ports import ReservedPort

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")
# Debian's build of the same engine with no tabs or toolbars, which opens a page in a third of the time.
HEADLESS_SHELL = "/usr/lib/chromium/chromium-headless-shell"
# WebKitGTK's window can be no narrower than its own controls.
SMALL_CONTROLS = "* { padding: 0; margin: 0; border-width: 0; min-width: 0; font-size: 4px; }"


def program(variable, *names, package):
    """The path of a program, or the test is skipped."""
    found = [os.environ.get(variable), *(shutil.which(name) for name in names)]
    if not any(found):
        pytest.skip(f"{names[0]} is not on PATH. Install {package}, or name it in {variable}.")
    return next(filter(None, found))


def chromium_path():
    if not os.environ.get("CHROMIUM") and Path(HEADLESS_SHELL).exists():
        return HEADLESS_SHELL
    return program("CHROMIUM", *CHROMIUM_NAMES, package="Debian's chromium")


@contextmanager
def chromium(environment):
    options = webdriver.ChromeOptions()
    options.binary_location = chromium_path()
    driver_path = program("CHROMEDRIVER", "chromedriver", package="Debian's chromium-driver")
    for flag in ("--headless", "--disable-background-networking", "--disable-component-update", "--no-proxy-server"):
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    screen = {"width": WIDTH, "height": HEIGHT, "pixelRatio": 1, "touch": True}
    options.add_experimental_option("mobileEmulation", {"deviceMetrics": screen})
    with ReservedPort() as port:
        service = webdriver.ChromeService(driver_path, port=port, env=environment)
        with webdriver.Chrome(options, service) as driver:
            yield ChromiumHandset(driver)


@contextmanager
def firefox(environment):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("FIREFOX", "firefox", "firefox-esr", package="Debian's firefox-esr")
    driver_path = program("GECKODRIVER", "geckodriver", package="conda-forge's geckodriver")
    options.add_argument("--headless")
    options.set_preference("network.proxy.type", 0)
    if fonts := environment.get("FONTCONFIG_FILE"):
        options.set_preference("security.sandbox.content.read_path_whitelist", f"{Path(fonts).parent}/")
    # A phone's scroll bar takes no room.
    options.set_preference("ui.useOverlayScrollbars", 1)
    # The window cannot be as narrow as a phone, but WebDriver BiDi can size the page inside it.
    options.enable_bidi = True
    with ReservedPort() as port, ReservedPort() as bidi_port:
        service = webdriver.FirefoxService(driver_path, port=port, env=environment)
        # The size of text is one of the browser's own settings, which a driver may otherwise not change.
        service.service_args = ["--websocket-port", str(bidi_port), "--allow-system-access"]
        with webdriver.Firefox(options, service) as driver:
            handset = FirefoxHandset(driver)
            handset.resize(WIDTH, HEIGHT)
            yield handset


@contextmanager
def webkit(environment):
    driver_path = program("WEBKIT_DRIVER", "WebKitWebDriver", package="Debian's webkit2gtk-driver")
    with _virtual_screen() as display, ReservedPort() as port, tempfile.TemporaryDirectory() as settings:
        Path(settings, "gtk-3.0").mkdir()
        Path(settings, "gtk-3.0/gtk.css").write_text(SMALL_CONTROLS)
        on_screen = environment | {
            "DISPLAY": display,
            "GDK_BACKEND": "x11",
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
            "XDG_CONFIG_HOME": settings,
        }
        service = webdriver.WebKitGTKService(driver_path, port=port, env=on_screen)
        with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
            handset = WebKitHandset(driver)
            handset.resize(WIDTH, HEIGHT)
            yield handset


@contextmanager
def _virtual_screen():
    # Xvfb takes a free display itself, and prints its number when it is ready.
    command = [program("XVFB", "Xvfb", package="Debian's xvfb"), "-displayfd", "1", "-screen", "0", "1400x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            yield f":{int(screen.stdout.readline())}"
        finally:
            screen.terminate()


ENGINES = {"webkit": webkit, "firefox": firefox, "chromium": chromium}
