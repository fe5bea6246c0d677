import os

import click

from app.cli.common import host_option, port_option, processes_option, start_scaled
from app.hosting.web_server import run_web


def _default_host() -> str:
    """Heroku and Dokku set DYNO. Their routers cannot reach a container's own loopback."""
    return "0.0.0.0" if os.environ.get("DYNO") else "127.0.0.1"


@click.command("web")
@host_option(
    envvar="QUIZLOOP_HOST", default=_default_host, show_default="127.0.0.1; 0.0.0.0 in a dyno"
)
@port_option(8000, envvar="PORT")
@processes_option("--workers", "Processes.")
@click.option("--migrate", is_flag=True, help="Run `quizloop db upgrade` first.")
def command(host: str, port: int, workers: int, migrate: bool) -> None:
    """Serve HTTP. It accepts work also while the workers or Redis are down."""
    runtime = start_scaled()
    if migrate:
        from app.hosting.migrations import upgrade

        upgrade(runtime)
    run_web(runtime, host, port, workers)
