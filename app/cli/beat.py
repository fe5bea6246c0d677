import click

from app.cli.common import start_scaled
from app.hosting.scaled import run_beat


@click.command("beat")
def command() -> None:
    """Start scheduled work, the reconciler among it. Running two does no harm."""
    run_beat(start_scaled())
