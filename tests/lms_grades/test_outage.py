from contextlib import closing

from tests.lms_grades.outage import Outage
from tests.lti.launching import SETTINGS

QUICK = {
    "QUIZLOOP_WEBHOOK_BACKOFF_SECONDS": 0.05,
    "QUIZLOOP_WEBHOOK_POLL_SECONDS": 0.1,
    # If an outage counted as a refusal, grades would fail.
    "QUIZLOOP_WEBHOOK_ATTEMPTS": 1,
}


def test_after_an_outage_the_lms_gets_the_last_of_every_grade(new_site):
    site = new_site(**SETTINGS, **QUICK)
    site.start("serve")
    outage = Outage.of_class(site.new_school(), students=4)
    with closing(outage.room):
        assert outage.run(seconds=2)["grades taken afterwards"] == 8
