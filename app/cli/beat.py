import click

from app.cli.common import start_scaled
from app.hosting.celery_app import load_celery


@click.command("beat")
def command() -> None:
    """Start scheduled work, the reconciler among it. Running two does no harm."""
    load_celery(start_scaled().settings).Beat(quiet=True).run()
