"""Each engine's own way to change the size of its screen and of its text.

Where it can be, text is enlarged by the setting that a person would use, which a media query in em sees too.
"""

from contextlib import contextmanager

from selenium.webdriver.common.actions import interaction

from tests.browser.handset import Handset, eventually

# What Safari leaves visible on a common iPhone.
WIDTH, HEIGHT = 390, 664
# In pixels. The second is 150%.
USUAL_TEXT, LARGE_TEXT = 16, 24
# A media query is asked, since the window of a phone grows with a page that is too wide for it.
HAS_SIZE = "return matchMedia(`(width: ${arguments[0]}px) and (height: ${arguments[1]}px)`).matches"
HAS_TEXT_SIZE = """const ems = arguments[0] / arguments[1];
    return matchMedia(`(${ems - 0.1}em < width < ${ems + 0.1}em)`).matches;"""
# Does to a page what the setting would: it scales the root's text, and each length in em in a media query.
ENLARGE_TEXT = r"""() => {
    const queries = (rules) => [...rules].flatMap((rule) => [rule.media ?? [], queries(rule.cssRules ?? [])].flat());
    const all = [...document.styleSheets].flatMap((sheet) => [sheet.media, ...queries(sheet.cssRules)]);
    const inEms = all.map((query) => [query, query.mediaText]).filter(([, text]) => /\dr?em/.test(text));
    for (const [query, text] of inEms) query.mediaText = text.replace(/[\d.]+(?=r?em)/g, (ems) => 1.5 * ems);
    const root = document.documentElement;
    root.style.fontSize = `${1.5 * parseFloat(getComputedStyle(root).fontSize)}px`;
    window.restoreText = () => {
        for (const [query, text] of inEms) query.mediaText = text;
        root.style.fontSize = "";
    };
}"""


class _Adjustable(Handset):
    size = WIDTH, HEIGHT

    def resize(self, width, height):
        self._ask_for_size(width, height)
        eventually(lambda: self.run(HAS_SIZE, width, height))
        self.size = width, height

    @contextmanager
    def screen_of(self, width, height):
        """Shows the page that is open at another size. Chromium's driver puts the size back when a page is opened."""
        try:
            self.resize(width, height)
            yield
        finally:
            self.resize(WIDTH, HEIGHT)

    @contextmanager
    def large_text(self):
        """Shows the page that is open with text at 150%."""
        self._set_text_size(LARGE_TEXT)
        try:
            yield
        finally:
            self._set_text_size(USUAL_TEXT)

    def _set_text_size(self, pixels):
        self._ask_for_text_size(pixels)
        eventually(lambda: self.run(HAS_TEXT_SIZE, self.size[0], pixels))


class ChromiumHandset(_Adjustable):
    def __init__(self, driver):
        super().__init__("chromium", driver, interaction.POINTER_TOUCH)

    def _ask_for_size(self, width, height):
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": True}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)

    def _ask_for_text_size(self, pixels):
        self.driver.execute_cdp_cmd("Page.setFontSizes", {"fontSizes": {"standard": pixels}})


class FirefoxHandset(_Adjustable):
    def __init__(self, driver):
        super().__init__("firefox", driver, interaction.POINTER_TOUCH)

    def _ask_for_size(self, width, height):
        screen = {"width": width, "height": height}
        self.driver.browsing_context.set_viewport(context=self.driver.current_window_handle, viewport=screen)

    def _ask_for_text_size(self, pixels):
        # "Zoom Text Only". The default size of font would not change a page that is already open.
        with self.driver.context(self.driver.CONTEXT_CHROME):
            self.run("gBrowser.selectedBrowser.textZoom = arguments[0]", pixels / USUAL_TEXT)


class WebKitHandset(_Adjustable):
    def __init__(self, driver):
        # WebKitGTK's driver has no finger. A click finds its target in the same way.
        super().__init__("webkit", driver, interaction.POINTER_MOUSE)
        self._toolbar = self.run("return outerHeight - innerHeight")

    def _ask_for_size(self, width, height):
        self.driver.set_window_size(width, height + self._toolbar)

    def _set_text_size(self, pixels):
        # The browser that this driver runs has no flag or command for the setting.
        self.run(f"({ENLARGE_TEXT})()" if pixels == LARGE_TEXT else "window.restoreText?.()")
