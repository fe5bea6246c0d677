"""Finds a file of a given name in every feature package, so that none has to be listed."""

from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

import app
from app.core.database import DatabaseSettings
from app.core.settings import Settings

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


def setting_sections() -> list[type]:
    modules = feature_modules("settings")
    return [DatabaseSettings, *(section for module in modules for section in module.SECTIONS)]


def check_settings(settings: Settings) -> None:
    """A bad value stops the process at its start, not a workflow hours later."""
    for section in setting_sections():
        settings.of(section)
