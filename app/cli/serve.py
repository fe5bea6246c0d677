import click

from app.cli.common import host_option, port_option, start
from app.hosting import embedded


@click.command("serve")
@host_option
@port_option(8000)
def command(host: str, port: int) -> None:
    """Run web, worker and beat in one process. Migrates the database first."""
    embedded.forget_redis()
    with embedded.running(start(), host, port) as address:
        click.echo(f"quizloop is serving at {address}")
        embedded.wait_for_a_signal()
