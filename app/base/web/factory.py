"""Puts the Flask application together."""

import re
from functools import cache

from flask import Blueprint, Flask, Response
from flask_cors import CORS
from flask_swagger_ui import get_swaggerui_blueprint
from werkzeug.middleware.proxy_fix import ProxyFix
from werkzeug.routing import BaseConverter

from app.base.web import openapi
from app.base.web.allowance import write_allowance
from app.base.web.api import MEGABYTE, json_response
from app.base.web.errors import json_error
from app.base.web.request_ids import with_request_ids
from app.base.web.settings import WebSettings
from app.core.features import feature_modules, load_models
from app.core.runtime import Runtime


class IdConverter(BaseConverter):
    """A path that no id could match is a 404 before it reaches a query."""

    regex = r"[^/\x00-\x1f]{1,128}"
    part_isolating = True


def create_app(runtime: Runtime) -> Flask:
    """Make the application, with every blueprint that a package's `routes.py` holds."""
    load_models()
    web = Flask("quizloop", static_folder=None)
    web.config.update(SECRET_KEY=runtime.settings.secret_key, MAX_CONTENT_LENGTH=MEGABYTE)
    web.extensions["runtime"] = runtime
    write_allowance(runtime)  # Made now, so that a bad Redis URL stops the server at its start.
    web.url_map.converters["default"] = IdConverter
    web.register_error_handler(Exception, json_error)
    for routes in feature_modules("routes"):
        for value in vars(routes).values():
            if isinstance(value, Blueprint):
                web.register_blueprint(value)
    _serve_docs(web)
    _add_cors_and_proxies(web, runtime.settings.of(WebSettings))
    web.wsgi_app = with_request_ids(web.wsgi_app)  # type: ignore[assignment, method-assign]
    return web


def _serve_docs(web: Flask) -> None:
    document = cache(lambda: openapi.document(web))

    @web.get("/api/openapi.json")
    def openapi_json() -> Response:
        return json_response(document(), 200)

    options = {"app_name": "quizloop", "validatorUrl": None, "layout": "BaseLayout"}
    web.register_blueprint(get_swaggerui_blueprint("/api/docs", "/api/openapi.json", options))
    web.add_url_rule("/api/docs", "swagger_ui.show")


def _add_cors_and_proxies(web: Flask, settings: WebSettings) -> None:
    if settings.cors_origins:
        exact = [re.compile(re.escape(o.rstrip("/")) + r"\Z") for o in settings.cors_origins]
        CORS(web, resources="/api/*", origins=exact, expose_headers="Retry-After", max_age=3600)
    if proxies := settings.trusted_proxies:
        # Each proxy adds to the list of addresses, but most pass on a single scheme and host.
        listed = ProxyFix(web.wsgi_app, x_for=proxies, x_proto=proxies, x_host=proxies)
        web.wsgi_app = ProxyFix(listed, x_for=0, x_proto=1, x_host=1)  # type: ignore[method-assign]
