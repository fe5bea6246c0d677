"""Whether this process can do its job."""

from redis import RedisError
from sqlalchemy import exc

from app.core.runtime import Runtime
from app.hosting.schema_state import is_migrated


def database_state(runtime: Runtime) -> str:
    try:
        with runtime.database.reader.connect() as connection:
            return "ok" if is_migrated(connection) else "not_migrated"
    except (exc.DBAPIError, exc.TimeoutError):
        return "down"


def broker_is_up(runtime: Runtime) -> bool:
    try:
        runtime.broker.flags.seconds_left("probe")
    except RedisError:
        return False
    return True
