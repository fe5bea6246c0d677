"""An installation of quizloop, run as real processes and driven from outside."""

import os
import subprocess
import sys
from functools import cache, cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import requests
from sqlalchemy import text

from app.base.web.factory import create_app
from app.core.runtime import Runtime
from app.core.settings import Settings
from app.features.users.service import create_organization
from app.hosting.migrations import upgrade
from tests.support import forked
from tests.support.school import School
from tests.support.servers import free_port, kill, until

ROOT = Path(__file__).parents[2]
QUIZLOOP = (sys.executable, "-m", "app.cli")


@cache
def _migrated_sqlite():
    """The bytes of an empty database that the migrations have made."""
    with TemporaryDirectory() as folder:
        runtime = Runtime(Settings({"QUIZLOOP_DATA_DIR": folder}))
        upgrade(runtime)
        return Path(runtime.database.url.database).read_bytes()


class Site:
    """One installation. `start` runs its roles, and `close` kills them.

    `settings` are environment variables. Without DATABASE_URL, it uses SQLite in `folder`.
    """

    # Whether roles start as forks, which is quicker. Benchmarks measure real processes.
    forks = False

    def __init__(self, folder, *, migrate=True, **settings):
        self.folder, self.port = Path(folder), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        ours = ("QUIZLOOP_", "DATABASE_URL", "REDIS_URL", "PYTHONDONTWRITEBYTECODE")
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(ours)} | {
            "PYTHONPATH": str(ROOT),
            "QUIZLOOP_DATA_DIR": str(folder),
            "QUIZLOOP_SECRET_KEY": os.urandom(32).hex(),
            **{name: str(value) for name, value in settings.items()},
        }
        self.processes = []
        self.log = self.folder / "log"
        self.log.touch()
        # The test's own runtime. Without Redis it cannot notify the workers, so work that it
        # starts waits for the reconciler.
        self.runtime = Runtime(Settings(self.env))
        if migrate:
            self._migrate()

    def start(self, role, *arguments, program=QUIZLOOP):
        serves = role in ("serve", "web")
        port = ("--port", str(self.port)) if serves else ()
        if self.forks and role in forked.ROLES and program == QUIZLOOP:
            process = forked.Forked([role, *arguments, *port], self.env, self.folder, self.log)
        else:
            process = self._spawn([*program, role, *arguments, *port])
        self.processes.append(process)
        if serves:
            until(lambda: self._is_up(process), "/healthz")
        return process

    def cli(self, *arguments, check=True, **options):
        command = [*QUIZLOOP, *map(str, arguments)]
        done = subprocess.run(
            command, env=self.env, cwd=self.folder, capture_output=True, text=True, **options
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def new_school(self, name="School", in_process=False):
        """`in_process` calls the app through Flask's test client instead of a server."""
        made = create_organization(self.runtime, name)
        return School(self, made.id, made.admin_token, in_process)

    @cached_property
    def app(self):
        return create_app(self.runtime)

    def sql(self, statement, **values):
        """Runs on the whole database, which other tests' organisations may share."""
        database = self.runtime.database
        engine = database.reader if statement.upper().startswith("SELECT") else database.writer
        with engine.begin() as connection:
            result = connection.execute(text(statement), values)
            return result.all() if result.returns_rows else None

    def close(self):
        for process in self.processes:
            kill(process)
        self.runtime.database.close()

    def _migrate(self):
        database = self.runtime.database
        if database.is_sqlite and not (file := Path(database.url.database)).exists():
            file.write_bytes(_migrated_sqlite())
        else:
            upgrade(self.runtime)

    def _spawn(self, command):
        with self.log.open("ab") as log:
            return subprocess.Popen(
                command,
                env=self.env,
                cwd=self.folder,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def _is_up(self, process):
        assert process.poll() is None, self.log.read_text()
        try:
            with requests.Session() as http:
                http.trust_env = False
                return http.get(f"{self.url}/healthz", timeout=5).ok
        except requests.RequestException:
            return False
