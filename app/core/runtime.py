"""What a process works with (`Runtime`), and the sessions that it opens (`Db`).

A session sees one organisation. Services and steps get one as `db`.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property, wraps
from typing import TYPE_CHECKING, Any, TypeVar, cast

from sqlalchemy import Engine, Select, Table, bindparam, event, func, select
from sqlalchemy.orm import ORMExecuteState, Session

from app.core import bulk
from app.core.database import Database
from app.core.errors import NotFound
from app.core.features import check_settings, load_referred_models
from app.core.prepared import Prepared
from app.core.scope import scope_to
from app.core.settings import Settings
from app.core.tables import TenantRow
from app.core.waiting import is_on_loop

if TYPE_CHECKING:
    from app.core.broker import Broker

Model = TypeVar("Model", bound=TenantRow)
Shared = TypeVar("Shared")

# For the few jobs that look across organisations: checking a token, claiming, reconciling.
EVERY_ORGANIZATION = "*"
SKIP_FLUSH = Prepared(select(func.set_config("synchronous_commit", "off", True).label("value")))


class Db(Session):
    def __init__(self, engine: Engine, runtime: "Runtime", organization_id: str) -> None:
        assert not is_on_loop(), "A view that uses the database itself is not `only_batched`."
        super().__init__(engine, expire_on_commit=False)
        self.runtime = runtime
        self.settings = runtime.settings
        self.organization_id = organization_id
        # The last work of the transaction, and the first work after it.
        self.before_commit: list[Callable[[], object]] = []
        self.on_commit: list[Callable[[], object]] = []

    def find(self, model: type[Model], id: str, *, lock: bool = False) -> Model | None:
        query: Select[Model] = _by_id(model, lock)
        return self.scalar(query, {"wanted_id": id})

    def need(self, model: type[Model], id: str, kind: str, *, lock: bool = False) -> Model:
        if found := self.find(model, id, lock=lock):
            return found
        raise NotFound(kind, id)

    def run(self, prepared: Prepared, **values: Any) -> Sequence[Any]:
        self.flush()
        if self.organization_id != EVERY_ORGANIZATION:
            values["scope"] = self.organization_id
        return prepared.run(self.connection(), values)

    def insert_many(self, model: type[TenantRow], rows: bulk.Rows, **shared: Any) -> None:
        self._write(model, "insert", rows, shared)

    def insert_missing(self, model: type[TenantRow], rows: bulk.Rows, **shared: Any) -> None:
        self._write(model, "ignore", rows, shared)

    def upsert_many(self, model: type[TenantRow], rows: bulk.Rows, **shared: Any) -> None:
        """Rows that exist keep the columns that are not given."""
        self._write(model, "upsert", rows, shared)

    def update_many(self, model: type[TenantRow], rows: bulk.Rows, **shared: Any) -> None:
        """Each row holds its primary key."""
        self._write(model, "update", rows, shared)

    def _write(
        self, model: type[TenantRow], action: bulk.Action, rows: bulk.Rows, shared: dict[str, Any]
    ) -> None:
        if not rows:
            return
        if self.organization_id != EVERY_ORGANIZATION:
            shared["organization_id"] = self.organization_id
        self.flush()
        bulk.write(self.connection(), cast(Table, model.__table__), action, rows, shared)


@cache
def _by_id(model: type[TenantRow], lock: bool) -> Any:
    query = select(model).filter_by(id=bindparam("wanted_id"))
    query = query.execution_options(populate_existing=True)
    return query.with_for_update(key_share=True) if lock else query


@event.listens_for(Db, "do_orm_execute")
def _scope(execution: ORMExecuteState) -> None:
    organization_id = cast(Db, execution.session).organization_id
    if execution.is_update or execution.is_delete:
        execution.update_execution_options(synchronize_session=False)
    if organization_id != EVERY_ORGANIZATION and not execution.is_column_load:
        scope_to(organization_id, execution)


@event.listens_for(Db, "before_attach")
def _set_organization(db: Db, row: object) -> None:
    if isinstance(row, TenantRow) and row.organization_id is None:
        assert db.organization_id != EVERY_ORGANIZATION
        row.organization_id = db.organization_id


@event.listens_for(Db, "before_flush")
def _know_foreign_keys(db: Db, *_: object) -> None:
    for table in {row.__table__ for row in (*db.new, *db.dirty, *db.deleted)}:
        load_referred_models(table)


class Runtime:
    def __init__(self, settings: Settings) -> None:
        check_settings(settings)
        self.settings = settings
        self.database = Database(settings)
        self.shared: dict[object, Any] = {}  # Filled by `per_runtime`.

    @cached_property
    def broker(self) -> "Broker":
        # Celery and Redis take a fifth of a command's start-up, and most commands send nothing.
        from app.core.broker import Broker

        return Broker(self.settings)

    def reading(self, organization_id: str) -> Db:
        """A read-only session, for use in a `with`. Each statement sees the latest commit."""
        return Db(self.database.reader, self, organization_id)

    @contextmanager
    def writing(self, organization_id: str, *, is_repeatable: bool = False) -> Iterator[Db]:
        """One transaction, begun at its first statement. Never open one inside another.

        If its work is repeatable and nobody is told of it, PostgreSQL does not wait for the disk.
        A crash may then undo it, but only together with all later commits. The next ordinary
        commit makes it durable.
        """
        with Db(self.database.writer, self, organization_id) as db:
            yield db
            for action in db.before_commit:
                action()
            if is_repeatable and not db.on_commit and not self.database.is_sqlite:
                db.run(SKIP_FLUSH)
            db.commit()
        for action in db.on_commit:
            action()


def per_runtime(make: Callable[[Runtime], Shared]) -> Callable[[Runtime], Shared]:
    """Make the decorated function return one object for each runtime, shared by all threads."""

    @wraps(make)
    def get(runtime: Runtime) -> Shared:
        if make not in runtime.shared:
            # Two threads may both make one, but only the first is ever handed out.
            runtime.shared.setdefault(make, make(runtime))
        return cast(Shared, runtime.shared[make])

    return get


@cache
def process_runtime() -> Runtime:
    """The runtime that this process's environment describes. It connects on first use."""
    return Runtime(Settings.load())
