import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

from app.base.identity import passwords


def test_a_school_that_signs_in_at_once_takes_the_memory_of_two_hashes(monkeypatch):
    running, at_once = [], []

    def slowly(*_):
        running.append(None)
        time.sleep(0.005)
        at_once.append(len(running))
        running.pop()
        return True

    monkeypatch.setattr(passwords, "_ARGON2", SimpleNamespace(hash=slowly, verify=slowly))
    with ThreadPoolExecutor(32) as pool:
        checks = [pool.submit(passwords.is_password, "stored", "typed") for _ in range(16)]
        hashes = [pool.submit(passwords.hash_password, "typed") for _ in range(16)]
    assert all(future.result() for future in checks + hashes)
    assert max(at_once) <= 2
