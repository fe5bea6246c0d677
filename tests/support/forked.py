"""Starts a role as a fork of a process that has already imported the application.

Importing is most of what a role does at its start, and tests start many. A fork runs the same
command, with its own settings, in a session of its own.
"""

import multiprocessing
import os
import subprocess

from flask import Flask

from app.cli import main
from tests.support.servers import until

# `web` is not among them: Granian starts new interpreters.
ROLES = ("serve", "worker", "beat")

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["tests.support.preloaded"])


class Forked:
    """Has what tests use of `subprocess.Popen`."""

    def __init__(self, arguments, env, folder, log):
        given = (arguments, env, folder, log, Flask.jinja_options)
        self._process = _CONTEXT.Process(target=_run, args=given)
        self._process.start()
        self.pid = self._process.pid
        until(lambda: os.getpgid(self.pid) == self.pid, "the new session", pause=0.002)

    @property
    def returncode(self):
        return self._process.exitcode

    def poll(self):
        return self.returncode

    def terminate(self):
        self._process.terminate()

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.returncode is None:
            raise subprocess.TimeoutExpired(self._process.name, timeout)
        return self.returncode


def _run(arguments, env, folder, log, jinja_options):
    os.setsid()
    Flask.jinja_options = jinja_options  # It says where the compiled templates are.
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    output = os.open(log, os.O_WRONLY | os.O_APPEND)
    os.dup2(output, 1)
    os.dup2(output, 2)
    main(arguments, prog_name="quizloop")
