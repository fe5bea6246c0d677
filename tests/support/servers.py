"""Temporary PostgreSQL and Redis servers on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from contextlib import suppress
from pathlib import Path

import psycopg
import redis


def until(probe, what="the condition", seconds=60, pause=None):
    """Waits for `probe` to return something true, and returns that.

    Unless `pause` is given, the pauses grow, so that a long wait leaves the cores to other tests.
    """
    began = time.monotonic()
    while not (found := probe()):
        waited = time.monotonic() - began
        assert waited < seconds, f"{what}: not within {seconds} s"
        time.sleep(pause or min(0.02 + waited / 5, 0.25))
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def kill(process):
    """Kills a process and its children. It must have been started with `start_new_session`."""
    with suppress(ProcessLookupError):
        if process.returncode is None:
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def chromium_program():
    return shutil.which("chromium") or shutil.which("chromium-browser")


def postgres_programs():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    found = debian[-1] if debian else shutil.which("initdb")
    return found and Path(found).resolve().parent


class Postgres:
    def __init__(self, durable=False):
        self.port, self.durable = free_port(), durable
        self.folder = tempfile.mkdtemp(prefix="quizloop-pg-")
        # PostgreSQL refuses to run as root.
        self.user = "postgres" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "-N", "-A", "trust", "-E", "UTF8", "-U", "postgres", self.folder)
        self.start()

    def start(self):
        options = f"-p {self.port} -k {self.folder} -h 127.0.0.1 -c max_connections=300"
        options += "" if self.durable else " -c fsync=off"
        self._run("pg_ctl", "-D", self.folder, "-l", "log", "-w", "start", "-o", options)

    @property
    def pid(self):
        return int(Path(self.folder, "postmaster.pid").read_text().split()[0])

    def stop(self):
        if Path(self.folder, "postmaster.pid").exists():
            self._run("pg_ctl", "-D", self.folder, "-m", "immediate", "stop")

    def close(self):
        self.stop()
        shutil.rmtree(self.folder)

    def url_of(self, database):
        return f"postgresql://postgres@127.0.0.1:{self.port}/{database}"

    def new_database(self, template="template1"):
        name = f"test_{uuid.uuid4().hex}"
        with psycopg.connect(self.url_of("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url_of(name)

    def _run(self, program, *arguments):
        command = [postgres_programs() / program, *arguments]
        quiet = {"stdout": subprocess.DEVNULL, "cwd": self.folder}
        subprocess.run(command, check=True, user=self.user, **quiet)


def pgbouncer_program():
    return shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")


class PgBouncer:
    """In transaction mode, in front of `postgres`."""

    def __init__(self, postgres, server_connections):
        self.port, self.postgres = free_port(), postgres
        config = Path(postgres.folder, f"pgbouncer-{self.port}.ini")
        config.write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgres.port} user=postgres\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\n"
            "unix_socket_dir =\nauth_type = any\npool_mode = transaction\n"
            f"default_pool_size = {server_connections}\n"
        )
        self.process = subprocess.Popen(
            [pgbouncer_program(), "--quiet", config], user=postgres.user, start_new_session=True
        )
        until(lambda: listens(self.port), "PgBouncer")

    def new_database(self):
        return self.postgres.new_database().replace(f":{self.postgres.port}/", f":{self.port}/")

    def close(self):
        kill(self.process)


class Redis:
    """`options` are those of redis-server, with `{port}` for its port."""

    def __init__(self, options="--port {port}"):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.options = options.format(port=self.port).split()
        self.start()

    def start(self):
        command = ["redis-server", *self.options, "--bind", "127.0.0.1", "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL, start_new_session=True)
        until(lambda: listens(self.port), "Redis")

    def flush(self):
        with redis.Redis(port=self.port, host="127.0.0.1") as client:
            client.flushall()

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)

    def close(self):
        kill(self.process)


def self_signed(folder, name):
    """Write `key` and `cert` in the folder. `name` is such as DNS:lms.test or IP:127.0.0.1."""
    make = "openssl req -x509 -newkey ed25519 -nodes -keyout key -out cert -subj /CN=test"
    names = ["-addext", f"subjectAltName={name}"]
    subprocess.run([*make.split(), *names], cwd=folder, check=True, capture_output=True)
