import re
from pathlib import Path

import pytest
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.pofile import read_po
from flask_babel import get_timezone, gettext, ngettext

import app.console
from app.console.language import CATALOGUES


@pytest.fixture(scope="module")
def used():
    found = extract_from_dir(
        Path(app.console.__file__).parent,
        [("**.py", "python"), ("**.html", "jinja2")],
        {"**.html": {"trimmed": "true", "silent": "false", "extensions": "jinja2.ext.do"}},
        DEFAULT_KEYWORDS | {"lazy_gettext": None},
    )
    return {text if isinstance(text, str) else text[0] for _, _, text, _, _ in found}


@pytest.fixture(scope="module")
def translated():
    """(English, Vietnamese) for each entry of each file."""
    entries = []
    for path in (CATALOGUES / "vi").glob("*.po"):
        with path.open("rb") as file:
            entries += [
                (entry.id[0], entry.string[0]) if entry.pluralizable else (entry.id, entry.string)
                for entry in read_po(file, abort_invalid=True)
                if entry.id and not entry.fuzzy
            ]
    return entries


def test_every_message_has_its_vietnamese(used, translated):
    assert sorted(used - {english for english, vietnamese in translated if vietnamese}) == []


def test_no_translation_is_left_over(used, translated):
    assert sorted({english for english, _ in translated} - used) == []


def test_a_translation_keeps_its_placeholders(translated):
    for english, vietnamese in translated:
        wanted, kept = (set(re.findall(r"%(?:\(\w+\))?.?", text)) for text in (english, vietnamese))
        assert kept == wanted, english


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
