import fakeredis
import pytest

from app.core.flags import LocalFlags, RedisFlags
from tests.support.servers import until


@pytest.fixture(params=["local", "redis"])
def flags(request):
    return LocalFlags() if request.param == "local" else RedisFlags(fakeredis.FakeRedis())


def test_only_the_first_to_ring_raises_the_flag(flags):
    assert [flags.set("waiting", 60) for _ in range(3)] == [True, False, False]
    assert 0 < flags.seconds_left("waiting") <= 60
    flags.clear("waiting")
    assert flags.seconds_left("waiting") == 0
    assert flags.set("waiting", 60)


def test_a_flag_whose_message_was_lost_expires(flags):
    assert flags.set("waiting", 0.02)
    assert until(lambda: flags.set("waiting", 60), seconds=5)
