import threading

import pytest
from redis import Redis

from app.base.identity.actor import Actor, Role
from app.base.web import allowance
from app.base.web.allowance import WriteAllowance
from app.core.errors import TooManyRequests
from tests.console.reader import Reader
from tests.support.courses import ladder, picks
from tests.support.servers import until

PUPIL = Actor("school", "pupil", Role.STUDENT)


def allowed(process, times, actor=PUPIL):
    for done in range(times):
        try:
            process.spend(actor)
        except TooManyRequests:
            return done
    return times


def test_the_sixty_first_write_is_refused_and_stores_nothing(new_site):
    school = new_site().new_school(in_process=True)
    _, [student, classmate] = school.open_class(ladder(), 2)
    reader = Reader.signed_in(student)
    for _ in range(60):
        accepted = student.hand_in("quiz0", picks(0, "a"))
    reply = student.call("POST", "/api/submissions", {"quiz_id": "quiz0", "answers": []})

    assert (reply.status_code, school.count("lrn_submissions")) == (429, 60)
    assert 0 < int(reply.headers["Retry-After"]) <= 60
    assert "changes a minute. Try again in" in reader.post("/account", status=429).words
    reader.post("/logout")
    student.results(accepted)
    classmate.hand_in("quiz0", picks(0, "a"))


def test_it_is_one_students_for_one_minute(monkeypatch):
    process, began = WriteAllowance(3), allowance.time.monotonic()
    assert allowed(process, 9) == 3
    assert allowed(process, 9, Actor("another school", "pupil", Role.STUDENT)) == 3
    assert allowed(process, 9, Actor("school", "teacher", Role.TEACHER)) == 9
    monkeypatch.setattr(allowance.time, "monotonic", lambda: began + 120)
    assert allowed(process, 9) == 3
    assert allowed(WriteAllowance(0), 99) == 99


def test_processes_share_their_counts(redis):
    shared = Redis.from_url(redis.url)
    first, second = WriteAllowance(60, shared), WriteAllowance(60, shared)
    assert allowed(first, 55) == 55
    until(lambda: shared.get("quizloop:writes:school/pupil") == b"55", "the first one's count")
    second.spend(PUPIL)
    until(lambda: second._windows["quizloop:writes:school/pupil"].writes == 56, "the sum")
    assert allowed(second, 60) == 4
    assert 0 < shared.ttl("quizloop:writes:school/pupil") <= 60


@pytest.mark.parametrize("trouble", ["freeze", "close"])
def test_no_write_waits_for_redis(redis, trouble):
    # With no timeout, a call to the frozen server would never return.
    process, counted = WriteAllowance(60, Redis.from_url(redis.url, socket_timeout=None)), []
    getattr(redis, trouble)()
    writer = threading.Thread(target=lambda: counted.append(allowed(process, 99)), daemon=True)
    writer.start()
    assert until(lambda: counted, "the writes", seconds=20) == [60]
