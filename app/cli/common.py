"""What commands share: the runtime, the choice of organisation, and printing."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

import click
import msgspec

from app.base.identity.actor import Actor
from app.base.identity.directory import list_organizations
from app.core.errors import NotFound, OperatorError
from app.core.logs import configure_logging
from app.core.runtime import EVERY_ORGANIZATION, Db, Runtime, process_runtime
from app.core.settings import Settings
from app.hosting.signals import exit_on_signal

Command = TypeVar("Command", bound=Callable[..., Any])

org_option = click.option(
    "--org", metavar="ID", help="The organisation's id or name. Not needed if there is only one."
)


class Option(click.Option):
    """An option whose `envvar` is a setting, and so may also be in `.env`."""

    def resolve_envvar_value(self, ctx: click.Context) -> str | None:
        return Settings.load().get(self.envvar) if isinstance(self.envvar, str) else None


_option = partial(click.option, cls=Option, show_envvar=True)


def host_option(**options: Any) -> Callable[[Command], Command]:
    return _option("--host", **{"default": "127.0.0.1", "show_default": True, **options})


def port_option(default: int, **options: Any) -> Callable[[Command], Command]:
    return _option(
        "--port", type=click.IntRange(0, 65535), default=default, show_default=True, **options
    )


def processes_option(name: str, meaning: str) -> Callable[[Command], Command]:
    """A host that shares its cores sets WEB_CONCURRENCY, as Heroku does."""
    return _option(
        name,
        type=click.IntRange(1),
        envvar="WEB_CONCURRENCY",
        default=min(4, os.cpu_count() or 1),
        help=f"{meaning}  [default: one a core, up to 4]",
    )


def start() -> Runtime:
    runtime = process_runtime()
    configure_logging(runtime.settings)
    return runtime


def start_scaled() -> Runtime:
    if not Settings.load().redis_url:
        raise OperatorError("REDIS_URL is not set. To run without Redis, use `quizloop serve`.")
    exit_on_signal()
    return start()


def operator(org: str | None) -> Actor:
    with start().reading(EVERY_ORGANIZATION) as db:
        ids = [one.id for one in list_organizations(db) if not org or org in (one.id, one.name)]
    if len(ids) > 1:
        raise OperatorError("Say which organisation, with --org ID. See `quizloop org list`.")
    if not ids:
        if org:
            raise NotFound("organisation", org)
        raise OperatorError("Run `quizloop org create` first.")
    return Actor.operator(ids[0])


@contextmanager
def reading(org: str | None) -> Iterator[tuple[Db, Actor]]:
    actor = operator(org)
    with start().reading(actor.organization_id) as db:
        yield db, actor


@contextmanager
def writing(org: str | None) -> Iterator[tuple[Db, Actor]]:
    actor = operator(org)
    with start().writing(actor.organization_id) as db:
        yield db, actor


def print_json(data: Any) -> None:
    click.echo(msgspec.json.format(msgspec.json.encode(data), indent=2))
