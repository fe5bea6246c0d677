import shutil

import pytest
from flask import Flask
from playwright.sync_api import sync_playwright

from app.console.shell import make_shell
from tests.console.browser import DESK, Visitor
from tests.console.reader import credentials
from tests.support.servers import chromium_program


@pytest.fixture(scope="package")
def chromium():
    # The same engine without the browser's windows and services, which take a quarter of the time.
    path = shutil.which("chromium-headless-shell") or chromium_program()
    if not path:
        pytest.skip("Browser tests need chromium on PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def visit(chromium):
    """Opens a fresh browser profile on a site. The test fails if a page logged an error."""
    visitors = []

    def visit(site, viewport=DESK, **options):
        visitors.append(Visitor(chromium.new_context(base_url=site, viewport=viewport, **options)))
        return visitors[-1]

    yield visit
    for visitor in visitors:
        visitor.page.context.close()
    assert [text for visitor in visitors for text in visitor.complaints] == []


@pytest.fixture
def sign_in(visit):
    """`sign_in(client)` is a browser in which that user has just come through the login page."""

    def sign_in(client, viewport=DESK, **options):
        visitor = visit(client.school.site.url, viewport, **options)
        visitor.page.goto("/login")
        for name, value in credentials(client).items():
            for field in visitor.page.locator(f"[name={name}]").all():
                field.fill(value)
        with visitor.page.expect_navigation():
            visitor.page.keyboard.press("Enter")
        assert "/login" not in visitor.page.url
        return visitor

    return sign_in


@pytest.fixture(scope="package")
def shell_app():
    """The layout, filters and languages, with no pages and no database."""
    app = Flask(__name__)
    app.register_blueprint(make_shell())
    return app
