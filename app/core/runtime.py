"""What a process works with: its settings, its database and its broker."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from typing import TYPE_CHECKING

from app.core.database import Database
from app.core.features import check_settings, feature_modules
from app.core.session import Db
from app.core.settings import Settings

if TYPE_CHECKING:
    from app.core.broker import Broker


class Runtime:
    def __init__(self, settings: Settings) -> None:
        feature_modules("models")
        check_settings(settings)
        self.settings = settings
        self.database = Database(settings.database_url)

    @cached_property
    def broker(self) -> "Broker":
        # Celery and Redis take a fifth of a command's start-up, and most commands send nothing.
        from app.core.broker import Broker

        return Broker(self.settings)

    def reading(self, organization_id: str) -> Db:
        """Use it in a `with`. It cannot write, and each statement sees the latest commit."""
        return Db(self.database.reader, self, organization_id)

    @contextmanager
    def writing(self, organization_id: str) -> Iterator[Db]:
        """One transaction, begun at its first statement. Never open one inside another."""
        with Db(self.database.writer, self, organization_id) as db:
            yield db
            db.commit()
        for action in db.on_commit:
            action()


@cache
def process_runtime() -> Runtime:
    """The runtime that this process's environment describes. It connects on first use."""
    return Runtime(Settings.load())
