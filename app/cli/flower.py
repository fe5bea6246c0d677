import click

from app.cli.common import host_option, port_option, start_scaled
from app.hosting.flower import run_flower


@click.command("flower")
@host_option()
@port_option(5555)
def command(host: str, port: int) -> None:
    """Watch the workers in a browser. The password is QUIZLOOP_FLOWER_PASSWORD, or is made."""
    run_flower(start_scaled().settings, host, port)
