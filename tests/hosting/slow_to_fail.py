"""The `quizloop` command, changed so that a web process fails to start as FAILURE says.

Granian is kept from seeing a crash loop, as it is when each failure takes over five seconds.
"""

import os
import signal

from granian import Granian

from app.cli import main
from app.hosting import web_server


class Forgetful(dict):
    def __setitem__(self, worker, respawned_at):
        pass


def patient_server(*arguments, **options):
    server = Granian(*arguments, **options)
    assert server.respawned_wrks == {}
    server.respawned_wrks = Forgetful()
    return server


def fail(runtime):
    if os.environ["FAILURE"] == "killed":
        os.kill(os.getpid(), signal.SIGKILL)
    raise OSError("The disk is too slow.")


# Each web process imports this module too.
web_server.create_app, web_server.Granian = fail, patient_server

if __name__ == "__main__":
    main(prog_name="quizloop")
