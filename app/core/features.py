"""Finds a file of a given name in every feature package, so that none has to be listed."""

from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

import app
from app.core.settings import Settings

NOT_FEATURES = {"cli", "core"}


@cache
def feature_modules(name: str) -> list[ModuleType]:
    root = Path(app.__file__).parent
    return [
        import_module(f"app.{file.parent.name}.{name}")
        for file in sorted(root.glob(f"*/{name}.py"))
        if file.parent.name not in NOT_FEATURES
    ]


def setting_sections() -> list[type]:
    return [section for module in feature_modules("settings") for section in module.SECTIONS]


def check_settings(settings: Settings) -> None:
    """A bad value stops the process at its start, not a workflow hours later."""
    for section in setting_sections():
        settings.of(section)
