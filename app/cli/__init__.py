"""The `quizloop` command. Each subcommand is imported when it is called, so `--help` is quick."""

from typing import Any

import click

from app.cli.lazy import LazyGroup
from app.core.errors import OperatorError, RequestError
from app.hosting.memory import tune_gc_for_command

# Each is the `command` of the module or package with its name.
COMMANDS = {
    "demo": "Run a sample school and submit a quiz to it.",
    "serve": "Run web, worker and beat in one process.",
    "web": "Serve HTTP (scaled out).",
    "worker": "Run workflows (scaled out).",
    "beat": "Start scheduled work (scaled out).",
    "flower": "Watch the workers in a browser (scaled out).",
    "db": "Migrate, back up or move the database.",
    "org": "Create and list organisations.",
    "users": "Add users, and issue or revoke their tokens.",
    "workflows": "List, inspect, resume and cancel workflows.",
    "learners": "Calibrate, replay and import learners' history.",
    "privacy": "Export or erase one learner's data.",
    "quizzes": "Regrade and analyse quizzes.",
    "questions": "Convert and import question banks.",
    "courses": "Load and export courses and skills.",
    "classes": "Import rosters and export gradebooks.",
    "content": "Produce lessons and sweep for weak ones.",
    "llm": "Check the language model's endpoint.",
    "evaluate": "Measure the learner model on response logs.",
}


class Main(LazyGroup):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        tune_gc_for_command()
        try:
            return super().invoke(ctx)
        except (OperatorError, RequestError) as error:
            raise click.ClickException(str(error)) from None
        except Exception as error:
            # The class is checked by name, so that commands start without importing SQLAlchemy.
            if type(error).__module__ != "sqlalchemy.exc" or not hasattr(error, "orig"):
                raise
            hint = "Check DATABASE_URL, and that `quizloop db upgrade` has been run."
            raise click.ClickException(f"The database said: {error.orig}\n{hint}") from None


main = Main(
    "quizloop",
    help="Grades quizzes, tracks mastery, finds gaps and recommends what to do next.",
    package=__name__,
    places={name: f"{name}:command" for name in COMMANDS},
)
click.version_option(package_name="quizloop")(main)
