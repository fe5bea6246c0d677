import sys

import click

from app.cli.common import processes_option, start_scaled
from app.core.queues import Queue
from app.hosting.scaled import run_workers


@click.command("worker")
@processes_option("--concurrency", "Grading processes.")
@click.option("--queues", default=",".join(Queue), show_default=True, help="Separated by commas.")
def command(concurrency: int, queues: str) -> None:
    """Run workflows. Each queue has its own pool, so slow work never holds up grading."""
    try:
        chosen = [Queue(name) for name in dict.fromkeys(queues.replace(",", " ").split())]
    except ValueError:
        chosen = []
    if not chosen:
        raise click.BadParameter(f"choose from {', '.join(Queue)}", param_hint="--queues")
    sys.exit(run_workers(start_scaled(), chosen, concurrency))
