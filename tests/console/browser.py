"""A real browser that treats whatever the page complains of as a failure."""

import os
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PHONE = {"width": 390, "height": 844}
DESK = {"width": 1280, "height": 800}

# Text that must stay text. Were it ever markup, `check` would find the element.
HOSTILE = "<script>alert(1)</script><img src=x onerror=alert(2) data-injected>\"'&amp;"

# What Chromium logs for a request that `lose_network` stopped.
NO_NETWORK = "ERR_INTERNET_DISCONNECTED"

expect.set_options(timeout=20_000)


class Visitor:
    """One person's browser. `page` is Playwright's."""

    def __init__(self, context):
        self.page = context.new_page()
        self.page.set_default_timeout(20_000)
        self.complaints = []
        self.page.on("pageerror", lambda error: self.complaints.append(str(error)))
        self.page.on("console", self._heard)
        self.page.on("dialog", self._asked)

    def _heard(self, message):
        if message.type == "error" and NO_NETWORK not in message.text:
            self.complaints.append(f"{message.text} ({message.location['url']})")

    def _asked(self, dialog):
        if dialog.type == "alert":
            self.complaints.append(f"A script ran: alert({dialog.message})")
        dialog.accept()

    def lose_network(self, addresses="**"):
        self.page.route(addresses, lambda route: route.abort("internetdisconnected"))

    def regain_network(self):
        self.page.unroute_all()
        self.page.evaluate("dispatchEvent(new Event('online'))")

    def was_refused(self, status):
        """Chromium logs a refused form as an error; a test that meant it says so."""
        self.page.wait_for_load_state()
        [complaint] = [text for text in self.complaints if f"status of {status}" in text]
        self.complaints.remove(complaint)

    def check(self, name):
        """The page passes axe-core, fits a phone and holds no injected markup.

        With SCREENSHOTS set to a folder, it is also pictured there at both widths.
        """
        page, size = self.page, self.page.viewport_size
        page.wait_for_load_state()
        found = Axe().run(page)
        assert not found.violations_count, f"{name}: {found.generate_report()}"
        assert not page.locator("[data-injected], script:not([src])").count(), name
        for label, viewport in (("phone", PHONE), ("desk", DESK)):
            page.set_viewport_size(viewport)
            if folder := os.environ.get("SCREENSHOTS"):
                page.evaluate("scrollTo(0, 0)")
                page.screenshot(path=Path(folder) / f"{name}-{label}.png", full_page=True)
            width = page.evaluate("document.documentElement.scrollWidth")
            assert width <= viewport["width"], f"{name} is {width}px wide on a {label}"
        page.set_viewport_size(size)
        assert not self.complaints, f"{name}: {self.complaints}"
