"""The console's blueprint, with every page in it. API requests pass through none of it."""

from importlib import import_module
from pkgutil import iter_modules
from typing import cast

from flask import Flask, Response, make_response, render_template, request, session
from flask.blueprints import BlueprintSetupState
from flask_wtf.csrf import generate_csrf

from app.base.web.errors import as_request_error, json_error
from app.console import account, admin, lms, student, teacher, volunteer
from app.console.forms.rendering import render_form
from app.console.pages import with_error_status
from app.console.sessions import ConsoleCookie
from app.console.shell import add_security_headers, make_shell

console = make_shell()
for package in (account, admin, lms, student, teacher, volunteer):
    for found in iter_modules(package.__path__, f"{package.__name__}."):
        if hasattr(module := import_module(found.name), "area"):
            console.register_blueprint(module.area)


@console.record_once
def _configure(state: BlueprintSetupState) -> None:
    web = cast(Flask, state.app)
    web.session_interface = ConsoleCookie()
    web.config.update(
        SESSION_COOKIE_NAME="quizloop",
        WTF_CSRF_TIME_LIMIT=None,  # A quiz may stay open for hours.
    )
    web.jinja_env.globals.update(csrf_token=generate_csrf, render_form=render_form)


@console.errorhandler(Exception)
def _error_page(error: Exception) -> Response:
    shown = as_request_error(error)
    session.pop("_flashes", None)  # The view may have said "Saved" before its commit failed.
    page = make_response(render_template("console/error.html", error=shown))
    return add_security_headers(with_error_status(page, shown))


@console.app_errorhandler(404)
@console.app_errorhandler(405)
def _unknown_address(error: Exception) -> Response:
    """Registered on the application, because an unknown address belongs to no blueprint."""
    wants_a_page = "text/html" in request.headers.get("Accept", "")
    if request.path.startswith("/api/") or not (wants_a_page or request.blueprint):
        return json_error(error)
    return _error_page(error)
