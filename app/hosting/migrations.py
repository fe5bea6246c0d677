"""Flask-Migrate, pointed at the migrations that ship with the package."""

from importlib.resources import files

import flask_migrate
from flask import Flask

from app.core.runtime import Runtime


def migration_app(runtime: Runtime) -> Flask:
    web = Flask("quizloop")
    flask_migrate.Migrate(web, runtime.database, str(files("migrations")))  # type: ignore[arg-type]
    return web


def upgrade(runtime: Runtime) -> None:
    with migration_app(runtime).app_context():
        flask_migrate.upgrade()
