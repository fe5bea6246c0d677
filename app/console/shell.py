"""What every page shares: the layout's filters, the reader's language and the security headers."""

from collections.abc import Callable
from threading import Lock
from typing import Any, cast
from urllib.parse import urlencode

from flask import Blueprint, Flask, Response, request
from flask_babel import get_locale, get_timezone

from app.base.llm.quota import LIMIT_REACHED
from app.console import fragments, frames, gaps, labels, language, markdown, navigation
from app.console.charts.levels import LEVEL_NAMES, percent
from app.console.errors import in_words
from app.console.forms import unsent
from app.core.catalogue import LANGUAGES

NO_FRAMES = "frame-ancestors 'none'"
CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    f"connect-src 'self'; form-action 'self'; base-uri 'none'; {NO_FRAMES}"
)


def make_shell() -> Blueprint:
    """Make the blueprint that the pages' own blueprints are nested in."""
    shell = Blueprint(
        "console",
        __name__,
        template_folder="templates",
        static_folder="static",
        static_url_path="/assets",
    )
    shell.record_once(lambda state: _set_up_templates(cast(Flask, state.app)))
    shell.after_request(language.remember_choice)
    shell.after_request(add_security_headers)
    return shell


def _set_up_templates(app: Flask) -> None:
    language.install(app)
    # No template has globals of its own. Jinja would copy a chain of two maps for each import.
    app.jinja_env.make_globals = lambda d: app.jinja_env.globals  # type: ignore[method-assign]
    # When a school opens a page together after a restart, each request would compile its template.
    app.jinja_env.get_template = _one_at_a_time(app.jinja_env.get_template)  # type: ignore[method-assign]
    app.jinja_env.add_extension("jinja2.ext.do")
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.policies["ext.i18n.trimmed"] = True
    app.jinja_env.filters.update(markdown=markdown.render, percent=percent, in_words=in_words)
    app.jinja_env.filters["translated"] = language.translated
    app.jinja_env.globals.update(
        shared_fragment=fragments.shared_fragment,
        render_with_gaps=gaps.render_with_gaps,
        LANGUAGES=LANGUAGES,
        LEVEL_NAMES=LEVEL_NAMES,
        LIMIT_REACHED=LIMIT_REACHED,
        ROLE_NAMES=labels.ROLE_NAMES,
        STATUSES=labels.STATUSES,
        get_locale=get_locale,
        get_timezone=get_timezone,
        MENUS=navigation.MENUS,
        this_page=_this_page,
    )


def _one_at_a_time(function: Callable[..., Any]) -> Callable[..., Any]:
    lock = Lock()

    def locked(*arguments: Any, **options: Any) -> Any:
        with lock:
            return function(*arguments, **options)

    return locked


def add_security_headers(response: Response) -> Response:
    policy = response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
    if response.mimetype == "text/html" and (origins := frames.allowed_origins()):
        framed = " ".join(["frame-ancestors", *origins])
        response.headers["Content-Security-Policy"] = policy.replace(NO_FRAMES, framed)
    response.headers.setdefault("X-Content-Type-Options", "nosniff")
    response.headers.setdefault("Referrer-Policy", "same-origin")
    # School computers are shared: the back button must not show the last student's work.
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _this_page(**changes: str | None) -> str:
    """This page's address with some of its query changed; None drops a parameter."""
    query = {**request.args, "lang": None, unsent.PARAMETER: None, **changes}
    return "?" + urlencode({name: value for name, value in query.items() if value})
