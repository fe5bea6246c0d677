from contextlib import ExitStack, closing

import pytest

from tests.support.receiver import Receiver


@pytest.fixture
def new_receiver():
    with ExitStack() as receivers:
        yield lambda *how, **more: receivers.enter_context(closing(Receiver(*how, **more)))
