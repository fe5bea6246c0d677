import os

import click

from app.cli.common import host_option, port_option, start_scaled
from app.hosting.web_server import run_web


@click.command("web")
@host_option
@port_option(8000, envvar="PORT")
@click.option(
    "--workers", type=click.IntRange(1), help="Processes.  [default: one a core, up to 4]"
)
def command(host: str, port: int, workers: int | None) -> None:
    """Serve HTTP. It accepts work also while the workers or Redis are down."""
    run_web(start_scaled(), host, port, workers or min(4, os.cpu_count() or 1))
