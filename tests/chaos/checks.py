"""Compares what is stored, and what the LMS shows, with what the clients were told."""

from sqlalchemy import select

from app.attempts.models import Attempt, Submission
from tests.chaos.ledger import Work
from tests.chaos.load import LINKED_QUIZ, QUESTIONS
from tests.support.audit import assert_counted_once, assert_equal_to_a_replay


class Checks:
    def __init__(self, load):
        self.load, self.ledger, self.school = load, load.ledger, load.school

    def all_but_the_replay(self):
        self.quizzes()
        self.attempts()
        self.practice()
        self.workflows()
        self.lms()

    def quizzes(self):
        stored = {row.id: _work(row) for row in self._submissions(Submission.quiz_id.like("quiz%"))}
        _require_same("Quizzes", stored, self.ledger.quizzes)

    def practice(self):
        rows = self._submissions(Submission.quiz_id.is_(None))
        stored = {row.workflow_id: _work(row) for row in rows}
        _require_same("Answers in practice", stored, self.ledger.practice)

    def attempts(self):
        """Each sitting is one attempt and one submission, with every save that got its 200."""
        columns = Attempt.id, Attempt.student_id, Attempt.quiz_id, Attempt.submission_id
        with self.school.reading() as db:
            attempts = db.execute(select(*columns)).all()
        handed_in = self._submissions(Submission.quiz_id.like("exam%"))
        for name, rows in ("Attempts", attempts), ("Exams handed in", handed_in):
            owners = sorted((row.student_id, row.quiz_id) for row in rows)
            assert owners == sorted(self.ledger.sittings), f"{name} are not one for each sitting."
        works = {row.id: _work(row) for row in handed_in}
        for id, student_id, quiz_id, submission_id in attempts:
            sitting = self.ledger.sittings[student_id, quiz_id]
            assert sitting.attempt_id in (None, id), f"Another attempt was stored: {id}"
            assert sitting.submission_id in (None, submission_id), f"Another hand-in: {id}"
            possible = sitting.saved, sitting.saved | sitting.in_doubt
            assert works[submission_id].picked in possible, f"Saves differ: {id}, {sitting}"

    def workflows(self):
        assert_counted_once(self.school, len(self.ledger), self._answers())
        assert not self.school.count("ops_workflows", "status = 'failed'"), "A workflow failed."

    def replay(self):
        assert_equal_to_a_replay(self.school, self._answers())

    def lms(self):
        """The score that counts is worked out here from the answers: that of the last attempt."""
        linked = Submission.quiz_id.in_([LINKED_QUIZ, *self.load.exams])
        wanted = {
            (row.quiz_id, f"lms-{row.student_id}"): list(_work(row).picked.values()).count("a")
            for row in self._submissions(linked)
        }
        lms = self.load.room.lms
        shown = {(item, user_id): lms.shows(user_id, item) for item, user_id in lms.cells}
        _require_same("Scores in the LMS", shown, wanted)

    def _answers(self):
        practised = len(self.ledger.practice)
        return (len(self.ledger) - practised) * QUESTIONS + practised

    def _submissions(self, which):
        rows = select(Submission.id, Submission.workflow_id, Submission.student_id)
        rows = rows.add_columns(Submission.quiz_id, Submission.responses)
        with self.school.reading() as db:
            return db.execute(rows.where(which).order_by(Submission.attempt_number)).all()


def _work(row):
    picked = {id: response.selected_option_id for id, response in row.responses.items()}
    return Work(row.student_id, row.quiz_id, picked)


def _require_same(name, found, wanted):
    wrong = [
        (key, found.get(key), wanted.get(key))
        for key in found.keys() | wanted.keys()
        if found.get(key) != wanted.get(key)
    ]
    assert not wrong, f"{name} differ in {len(wrong)} (key, found, wanted): {wrong[:5]}"
