import asyncio
import threading

import pytest

from app.core import batcher
from app.core.batcher import Batcher
from app.core.errors import Unavailable
from app.core.waiting import run_on_loop


def together_on_one_loop(*works):
    async def everyone():
        return await asyncio.gather(*map(run_on_loop, works), return_exceptions=True)

    return asyncio.run(everyone())


def test_the_loop_serves_others_while_one_waits_for_a_batch():
    opened, results = threading.Event(), []
    double = Batcher(lambda numbers: opened.wait() and [2 * number for number in numbers])
    works = [lambda n=n: results.append(double(double(n))) for n in range(500)]
    assert together_on_one_loop(*works, opened.set) == [None] * 501
    assert sorted(results) == [4 * n for n in range(500)]


def test_a_batch_is_never_larger_than_the_limit():
    opened, sizes = threading.Event(), []
    echo = Batcher(lambda items: opened.wait() and (sizes.append(len(items)) or items))
    together_on_one_loop(*[lambda: echo(1)] * 500, opened.set)
    assert (max(sizes), sum(sizes)) == (batcher.LARGEST_BATCH, 500)


def test_errors_and_a_batch_that_takes_too_long_reach_their_own_caller(monkeypatch):
    monkeypatch.setattr(batcher, "TIMEOUT_SECONDS", 0.5)
    opened = threading.Event()
    stuck, invert = Batcher(lambda items: opened.wait() and items), Batcher(lambda n: [1 / n[0]])
    late, broken = together_on_one_loop(lambda: stuck(1), lambda: invert(0))
    opened.set()
    assert (type(late), type(broken)) == (Unavailable, ZeroDivisionError)


def test_the_database_cannot_be_used_on_the_loop(sqlite_site):
    with pytest.raises(AssertionError, match="only_batched"):
        asyncio.run(run_on_loop(lambda: sqlite_site.runtime.reading("school")))
