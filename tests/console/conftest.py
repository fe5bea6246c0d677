import shutil

import pytest
from flask import Flask
from playwright.sync_api import sync_playwright

from app.console.shell import make_shell
from tests.console.browser import DESK, Visitor


@pytest.fixture(scope="package")
def chromium():
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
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


@pytest.fixture(scope="package")
def shell_app():
    """The layout, filters and languages, with no pages and no database."""
    app = Flask(__name__)
    app.register_blueprint(make_shell(app))
    return app
