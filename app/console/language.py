"""The reader's language and time zone."""

from contextlib import AbstractContextManager
from datetime import UTC, tzinfo
from urllib.parse import unquote

from babel import dates
from babel.support import Translations
from flask import Flask, Response, g, request, session
from flask_babel import Babel, Domain, force_locale, get_locale, get_timezone
from markupsafe import Markup

from app.console import frames
from app.core.catalogue import LANGUAGES, translate, translations

A_YEAR = 365 * 24 * 3600
# A key in the session.
LMS_LANGUAGE = "lms_language"


def install(app: Flask) -> None:
    babel = Babel(app, locale_selector=_language, timezone_selector=_time_zone)
    babel.domain_instance = _Catalogues()
    # Jinja's own take several times as long, and a page makes dozens of calls.
    app.jinja_env.globals.update(_=_gettext, ngettext=_ngettext)


def remember_choice(response: Response) -> Response:
    if (chosen := request.args.get("lang")) in LANGUAGES:
        response.set_cookie("language", chosen, A_YEAR, httponly=True, **frames.cookie_options())
    return response


def forget_choice(response: Response) -> None:
    """Forget the language chosen on this device, so that the account's language applies."""
    response.delete_cookie("language", **frames.cookie_options())


def of_account(locale: str | None) -> AbstractContextManager[None]:
    """Inside this block, translate text as for an account with this locale."""
    forced: AbstractContextManager[None] = force_locale(_first_known((locale or "")[:2]))
    return forced


def translated(text: str) -> str:
    """A `Message` in the reader's language and time zone."""
    return translate(text, get_locale().language, get_timezone())


def lacks_time_zone() -> bool:
    """Whether this is a browser that has not shown any of the console's pages yet."""
    return "time_zone" not in request.cookies and "text/html" in request.headers.get("Accept", "")


class _Catalogues(Domain):  # type: ignore[misc]
    def get_translations(self) -> Translations:
        return translations(get_locale().language)


def _gettext(text: str, /, **values: object) -> Markup:
    return _as_markup(translations(get_locale().language).gettext(text), values)


def _ngettext(singular: str, plural: str, count: int, /, **values: object) -> Markup:
    text = translations(get_locale().language).ngettext(singular, plural, count)
    return _as_markup(text, {"num": count} | values)


def _as_markup(text: str, values: dict[str, object]) -> Markup:
    """A template's own text is trusted. The values are escaped."""
    return Markup(text) % values if "%" in text else Markup(text)


def _language() -> str:
    """What they chose on this device, else the language of their account, LMS or browser."""
    account = getattr(g.get("viewer"), "locale", None) or ""
    chosen = request.args.get("lang"), request.cookies.get("language")
    return _first_known(*chosen, account[:2], session.get(LMS_LANGUAGE))


def _first_known(*preferred: str | None) -> str:
    browser = [tag.partition("-")[0] for tag in request.accept_languages.values()]
    return next((language for language in (*preferred, *browser) if language in LANGUAGES), "en")


def _time_zone() -> tzinfo:
    """The browser's own, which `console.js` leaves in a cookie."""
    try:
        return dates.get_timezone(unquote(request.cookies.get("time_zone", "UTC")))
    except (LookupError, ValueError):
        return UTC
