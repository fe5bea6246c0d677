import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.core.batcher import Batcher
from tests.support.servers import until


def test_items_that_wait_together_share_a_batch_and_one_that_raises_fails_alone():
    batches, gate = [], threading.Event()

    def invert(numbers):
        batches.append(numbers)
        gate.wait()
        return [1 / number for number in numbers]

    batcher = Batcher(invert)
    with ThreadPoolExecutor(4) as pool:
        first = pool.submit(batcher, 1)
        until(lambda: batches)
        half, broken, quarter = (pool.submit(batcher, number) for number in (2, 0, 4))
        until(lambda: batcher._waiting.qsize() == 3)
        gate.set()
    assert sorted(batches[1]) == [0, 2, 4]
    assert [future.result() for future in (first, half, quarter)] == [1, 0.5, 0.25]
    with pytest.raises(ZeroDivisionError):
        broken.result()


def test_under_load_a_batch_waits_for_as_many_callers_as_the_last_one_had(monkeypatch):
    monkeypatch.setattr("app.core.batcher.BUSY_SECONDS", 3600)
    batches, gate = [], threading.Event()

    def echo(numbers):
        batches.append(sorted(numbers))
        gate.wait()
        return numbers

    batcher = Batcher(echo, patience=3600)
    with ThreadPoolExecutor(3) as pool:
        first = pool.submit(batcher, 1)
        until(lambda: batches)
        others = [pool.submit(batcher, number) for number in (2, 3)]
        until(lambda: batcher._waiting.qsize() == 2)
        gate.set()
        assert first.result() == 1
        until(lambda: batcher._expected)
        assert batcher(4) == 4
        assert [future.result() for future in others] == [2, 3]
    assert batches == [[1], [2, 3, 4]]


def test_callers_that_do_not_come_back_delay_the_others_only_for_a_while():
    batcher = Batcher(lambda numbers: numbers, patience=0.01)
    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(batcher, range(500))) == list(range(500))
    assert [batcher(number) for number in range(3)] == [0, 1, 2]
