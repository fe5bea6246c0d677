import logging

import click

from app.cli.common import host_option, port_option, start
from app.hosting import embedded
from app.hosting.signals import exit_on_signal

log = logging.getLogger(__name__)


@click.command("serve")
@host_option()
@port_option(8000)
def command(host: str, port: int) -> None:
    """Run web, worker and beat in one process. Migrates the database first."""
    exit_on_signal()
    embedded.disable_redis()
    with embedded.running(start(), host, port) as address:
        log.info("quizloop is serving at %s", address)
        embedded.wait_for_a_signal()
