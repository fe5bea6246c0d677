"""A group that imports only the command that is called, so that each command starts quickly."""

from collections.abc import Mapping
from pkgutil import resolve_name

import click


class LazyGroup(click.Group):
    """`places` says where each command is in `package`, as "module:name"."""

    def __init__(self, name: str, *, help: str, package: str, places: Mapping[str, str]) -> None:
        super().__init__(name, help=help)
        self.package, self.places = package, places

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.places)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        place = self.places.get(cmd_name)
        return resolve_name(f"{self.package}.{place}") if place else None
