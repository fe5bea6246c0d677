import os
import socket
from tempfile import TemporaryDirectory

import click

from app.cli.common import start
from app.demo import exam, school
from app.demo.tour import Tour
from app.hosting import embedded

HOST = "127.0.0.1"


@click.command("demo")
@click.option("--port", type=click.IntRange(0, 65535), help="[default: 8000, or any free one]")
@click.option("--once", is_flag=True, help="Exit after the tour instead of serving.")
def command(port: int | None, once: bool) -> None:
    """Run a sample school in a temporary folder, and submit a quiz to it over HTTP."""
    with TemporaryDirectory(prefix="quizloop-demo-", ignore_cleanup_errors=True) as folder:
        # Whatever real database the environment names, the demo stays out of it.
        os.environ.update(QUIZLOOP_DATA_DIR=folder, DATABASE_URL="")
        embedded.disable_redis()
        runtime = start()
        with embedded.running(runtime, HOST, _default_port() if port is None else port) as address:
            sample = school.build(runtime)
            exam.set_exam(runtime, sample.organization_id)
            tour = Tour(address, sample)
            tour.submit_a_quiz()
            tour.show_logins()
            tour.show_what_to_try()
            if not once:
                click.echo("\nServing. Ctrl-C stops it and deletes the sample school.")
                embedded.wait_for_a_signal()


def _default_port() -> int:
    try:
        socket.create_server((HOST, 8000)).close()
    except OSError:
        return 0
    return 8000
