from contextlib import closing

import pytest

from tests.support.receiver import Receiver


@pytest.fixture
def receiver():
    with closing(Receiver(200)) as listening:
        yield listening


@pytest.fixture
def open_site(new_site, database):
    """A running site that may call a receiver on loopback, and lets a student write freely."""
    settings = {
        "QUIZLOOP_WEBHOOK_PRIVATE_HOSTS": "127.0.0.1",
        "QUIZLOOP_STUDENT_WRITES_PER_MINUTE": 10**6,
    }
    site = new_site(database, **settings)
    site.start("serve")
    return site
