"""The reader's language and time zone."""

from datetime import UTC, tzinfo
from urllib.parse import unquote

from babel import dates
from babel.support import Translations
from flask import Flask, Response, g, request
from flask_babel import Babel, Domain, get_locale, get_timezone

from app.core.catalogue import LANGUAGES, translate, translations

A_YEAR = 365 * 24 * 3600


def install(app: Flask) -> None:
    babel = Babel(app, locale_selector=_language, timezone_selector=_time_zone)
    babel.domain_instance = _Catalogues()


def remember_choice(response: Response) -> Response:
    if (chosen := request.args.get("lang")) in LANGUAGES:
        response.set_cookie("language", chosen, max_age=A_YEAR, httponly=True, samesite="Lax")
    return response


def translated(text: str) -> str:
    """A `Message` in the reader's language and time zone."""
    return translate(text, get_locale().language, get_timezone())


class _Catalogues(Domain):  # type: ignore[misc]
    def get_translations(self) -> Translations:
        return translations(get_locale().language)


def _language() -> str:
    """What they chose on this device, else their account's language, else their browser's."""
    account = getattr(g.get("viewer"), "locale", None) or ""
    wishes = (request.args.get("lang"), request.cookies.get("language"), account[:2])
    browser = [tag.partition("-")[0] for tag in request.accept_languages.values()]
    return next((wish for wish in (*wishes, *browser) if wish in LANGUAGES), "en")


def _time_zone() -> tzinfo:
    """The browser's own, which `console.js` leaves in a cookie."""
    try:
        return dates.get_timezone(unquote(request.cookies.get("time_zone", "UTC")))
    except (LookupError, ValueError):
        return UTC
