"""What the commands that read a bank share."""

import click

from app.features.exchange.banks.formats import FORMATS

format_option = click.option("--format", help=f"{', '.join(FORMATS)}. By default, the file tells.")
