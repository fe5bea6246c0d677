"""Finds a file of a given name in every feature package, so that none has to be listed."""

from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

from sqlalchemy import Table

import app
from app.core.database import DatabaseSettings
from app.core.settings import Settings
from app.core.tables import Base

# These packages have files with the same names, such as `settings.py`, for other purposes.
NOT_FEATURES = {"cli", "core"}


@cache
def feature_modules(name: str) -> list[ModuleType]:
    root = Path(app.__file__).parent
    files = [*root.glob(f"*/{name}.py"), *root.glob(f"*/*/{name}.py")]
    packages = sorted(file.parent.relative_to(root).parts for file in files)
    return [
        import_module(".".join(("app", *package, name)))
        for package in packages
        if package[0] not in NOT_FEATURES
    ]


def load_models() -> None:
    """Import every table's model. A server does so at its start, and a command only if it must."""
    feature_modules("models")


@cache
def load_referred_models(table: Table) -> None:
    """SQLAlchemy can write a row only if it knows each table that the row's table refers to."""
    referred = {key.target_fullname.partition(".")[0] for key in table.foreign_keys}
    if not referred <= Base.metadata.tables.keys():
        load_models()


def setting_sections() -> list[type]:
    modules = feature_modules("settings")
    return [DatabaseSettings, *(section for module in modules for section in module.SECTIONS)]


def check_settings(settings: Settings) -> None:
    """A bad value stops the process at its start, not a workflow hours later."""
    if settings.changes_a_default:  # Otherwise no section has to be imported.
        for section in setting_sections():
            settings.of(section)
