import pytest
from flask_babel import get_timezone, gettext, ngettext


@pytest.mark.parametrize(
    ("query", "headers", "word"),
    [
        ("", {}, "True"),
        ("", {"Accept-Language": "vi-VN,en;q=0.5"}, "Đúng"),
        ("", {"Accept-Language": "vi", "Cookie": "language=en"}, "True"),
        ("?lang=vi", {"Cookie": "language=en"}, "Đúng"),
        ("?lang=xx", {"Accept-Language": "fr"}, "True"),
    ],
)
def test_a_choice_of_language_outranks_the_browsers(shell_app, query, headers, word):
    with shell_app.test_request_context(f"/{query}", headers=headers):
        assert gettext("True") == word


def test_vietnamese_has_one_plural_form(shell_app):
    with shell_app.test_request_context("/?lang=vi"):
        assert ngettext("%(points)s point", "%(points)s points", 2, points=2) == "2 điểm"


@pytest.mark.parametrize(
    ("cookie", "zone"),
    [("Asia%2FSaigon", "Asia/Saigon"), ("Mars", "UTC"), ("Asia", "UTC"), ("..%2F%00", "UTC")],
)
def test_times_are_in_the_browsers_zone(shell_app, cookie, zone):
    with shell_app.test_request_context(headers={"Cookie": f"time_zone={cookie}"}):
        assert str(get_timezone()) == zone
