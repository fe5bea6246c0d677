"""The options of the lists."""

import click

cursor_option = click.option("--cursor", help="The `next` of the page before.")
course_option = click.option("--course", "course_id", metavar="ID")
