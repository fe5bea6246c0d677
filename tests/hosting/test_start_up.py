"""A command loads only what it needs, because imports are most of its time."""

import subprocess
import sys
from contextlib import closing

import click
import pytest

from app.cli import COMMANDS, main
from app.core.features import feature_modules
from tests.support.courses import ladder
from tests.support.site import Site

RUN_AND_LIST_MODULES = """
import sys
from app.cli import main
main(sys.argv[1:], standalone_mode=False)
print(*sys.modules, file=sys.stderr)
"""
WRITE_A_CLASS = """
import sys
from app.core.runtime import process_runtime
from app.courses.classes.models import SchoolClass
assert "app.courses.curriculum.models" not in sys.modules
with process_runtime().writing(sys.argv[1]) as db:
    db.add(SchoolClass(id="written", name="Written", course_id="course"))
"""
LIST_UNTYPED_COLUMNS = """
import os, sys
from importlib import import_module
from sqlalchemy.types import NullType
from app.core.tables import Base
for name in sys.argv[1:]:
    if not os.fork():
        import_module(name)
        columns = [column for table in Base.metadata.tables.values() for column in table.columns]
        print(*(one for one in columns if isinstance(one.type, NullType)), flush=True)
        os._exit(0)
    assert os.wait()[1] == 0
"""

SERVERS = {"celery", "flask", "granian", "httpx2", "redis"}
FILES = {"bs4", "lxml", "markdown_it", "PIL", "xlrd", "xlsxwriter", "yaml"}
HEAVY = SERVERS | FILES | {"alembic", "cryptography", "engines.checking.checker", "numpy"}
LEARNING = {"app.learners.models", "engines.learner"}
QUIZZES = {"app.attempts.models", "app.courses.quizzes.models", "engines.grading", "engines.maths"}
NOT_NEEDED = {
    "--help": HEAVY | QUIZZES | {"marshmallow", "sqlalchemy"},
    "org list": HEAVY | LEARNING | QUIZZES,
    "users list": HEAVY | LEARNING | QUIZZES,
    "users add new New --role student": HEAVY | LEARNING | QUIZZES,
    "users token admin": HEAVY | LEARNING | QUIZZES,
    "courses list": HEAVY | LEARNING | QUIZZES,
    "workflows list": HEAVY | LEARNING,
    "quizzes analyse quiz0": HEAVY,
    "content trials": HEAVY,
    "classes gradebook class book.xlsx": HEAVY - {"xlsxwriter"},
    "db upgrade": (HEAVY | LEARNING | QUIZZES | {"psycopg"}) - {"alembic", "flask"},
}


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    with closing(Site(tmp_path_factory.mktemp("site"))) as site:
        school = site.new_school(in_process=True)
        school.open_class(ladder())
        yield school


def python(site, code, *arguments, **variables):
    command, environment = [sys.executable, "-c", code, *arguments], site.env | variables
    done = subprocess.run(command, env=environment, cwd=site.folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def modules_of(site, line, **variables):
    loaded = set(python(site, RUN_AND_LIST_MODULES, *line.split(), **variables).stderr.split())
    assert "app.cli" in loaded
    return loaded


@pytest.mark.parametrize("line", NOT_NEEDED)
def test_a_command_does_not_load_what_it_does_not_need(school, line):
    assert modules_of(school.site, line) & NOT_NEEDED[line] == set()


def test_checking_the_settings_loads_no_table_grader_or_heavy_library(school):
    plain = modules_of(school.site, "org list")
    added = modules_of(school.site, "org list", QUIZLOOP_LEASE_SECONDS="9") - plain
    assert "app.learners.settings" in added
    assert {name for name in added if name in HEAVY | QUIZZES or name.endswith(".models")} == set()


def test_a_row_can_be_written_before_the_tables_that_it_refers_to_are_loaded(school):
    python(school.site, WRITE_A_CLASS, school.id)
    assert school.count("lrn_classes", "id = 'written'") == 1


def test_no_column_waits_for_another_table_to_learn_its_type(school):
    """Such a column would have no type in a command that does not load the other table."""
    modules = [module.__name__ for module in feature_modules("models")]
    assert python(school.site, LIST_UNTYPED_COLUMNS, *modules).stdout.split() == []


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_is_where_its_group_says(name):
    context = click.Context(main)
    command = main.get_command(context, name)
    assert command.name == name
    if isinstance(command, click.Group):
        names = command.list_commands(context)
        assert [command.get_command(context, one).name for one in names] == names
