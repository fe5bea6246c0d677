"""Puts the console on the application. API requests pass through none of it."""

from importlib import import_module
from pkgutil import iter_modules

from flask import Flask, Response, make_response, render_template, request, session
from flask_wtf.csrf import generate_csrf

from app.base.web.errors import as_refusal, json_error
from app.console import account, admin, student, teacher, volunteer
from app.console.forms.rendering import render_form
from app.console.pages import refused
from app.console.sessions import ConsoleCookie
from app.console.shell import make_shell, protect


def install(web: Flask) -> None:
    web.session_interface = ConsoleCookie()
    # A form lasts as long as its session: a quiz may stay open for hours.
    web.config["WTF_CSRF_TIME_LIMIT"] = None
    web.jinja_env.globals.update(csrf_token=generate_csrf, render_form=render_form)
    shell = make_shell(web)
    for package in (account, admin, student, teacher, volunteer):
        for module in iter_modules(package.__path__, f"{package.__name__}."):
            if area := getattr(import_module(module.name), "area", None):
                shell.register_blueprint(area)
    shell.register_error_handler(Exception, _error_page)
    web.register_blueprint(shell)
    # An unknown address belongs to no blueprint.
    web.register_error_handler(404, _lost)
    web.register_error_handler(405, _lost)


def _error_page(error: Exception) -> Response:
    refusal = as_refusal(error)
    session.pop("_flashes", None)  # A "Saved" whose commit then failed.
    page = make_response(render_template("console/error.html", refusal=refusal))
    return protect(refused(page, refusal))


def _lost(error: Exception) -> Response:
    wants_a_page = "text/html" in request.headers.get("Accept", "")
    if request.path.startswith("/api/") or not (wants_a_page or request.blueprint):
        return json_error(error)
    return _error_page(error)
