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
