from typing import Any

from flask import Response

from app.attempts.models import Mark, Submission
from app.base.files.transfer import describe_download
from app.base.identity.actor import STAFF
from app.base.web.api import MEGABYTE, Api, Call
from app.base.workflows.schemas import StartedSchema
from app.core.paging import Page, PageQuery, page_of
from app.features.marking import regrade, schemas, service
from app.features.marking.analysis import analyse_quiz
from app.features.marking.gradebook import Gradebook, gradebook
from app.learners.log_export import DOWNLOAD_HEADERS, export_log
from app.pipeline.schemas import SubmissionSchema
from engines.item_analysis import Analysis

api = Api("marking")

MARK = "/submissions/<submission_id>/answers/<question_id>/mark"


@api.operation(
    "GET /marking-queue", STAFF, query=schemas.QueueQuery, reply=page_of(schemas.UnmarkedSchema)
)
def list_marking_queue(call: Call) -> Page[service.Unmarked]:
    """List the answers that await marking, oldest first."""
    return service.marking_queue(call.db, call.actor, call.query)


@api.operation(f"PUT {MARK}", STAFF, body=schemas.MarkSchema, reply=schemas.MarkRecordSchema)
def mark_answer(call: Call, submission_id: str, question_id: str) -> Mark:
    """Mark an essay or override a score. Mastery follows at once, and a regrade keeps the mark."""
    return service.mark(call.db, call.actor, submission_id, question_id, **call.body)


@api.operation(f"DELETE {MARK}", STAFF)
def withdraw_mark(call: Call, submission_id: str, question_id: str) -> None:
    """Withdraw a mark. The key decides again, and an essay goes back in the queue."""
    service.mark(call.db, call.actor, submission_id, question_id, None)


@api.operation(
    "GET /submissions/<submission_id>/marks",
    STAFF,
    query=PageQuery,
    reply=page_of(schemas.MarkRecordSchema),
)
def list_marks(call: Call, submission_id: str) -> Page[Mark]:
    """Who marked what on a submission, oldest first."""
    return service.list_marks(call.db, call.actor, submission_id, call.query)


@api.operation(
    "PATCH /submissions/<submission_id>", STAFF, body=schemas.LateWorkSchema, reply=SubmissionSchema
)
def accept_late(call: Call, submission_id: str) -> Submission:
    """Let work count that is late or was done after the keys were shown, or take that back."""
    accepted = call.body["late_accepted"]
    return service.accept_late(call.db, call.actor, submission_id, accepted=accepted)


@api.operation(
    "POST /quizzes/<quiz_id>/regrade",
    STAFF,
    body=schemas.RegradeSchema,
    reply=StartedSchema,
    status=202,
)
def start_regrade(call: Call, quiz_id: str) -> dict[str, str]:
    """Regrade by today's keys. Scores, evidence, mastery, gaps and recommendations follow.

    It reaches every submission that was asked one of the quiz's questions, in any quiz. The
    workflow's status shows `progress.detail` and, at the end, an `output` with who asked for it and
    how many scores changed. Its `kept_version` counts the attempts that keep an older version of a
    question, because a new range or condition would change their variables.

    Submissions may keep arriving, and regrades may overlap: no question goes back to an older
    version. After a crash it goes on from its last batch. If you cancel it, start a new regrade to
    finish the work.
    """
    return {"workflow_id": regrade.start_regrade(call.db, call.actor, quiz_id, **call.body)}


@api.operation("POST /questions/<question_id>/regrade", STAFF, reply=StartedSchema, status=202)
def regrade_question(call: Call, question_id: str) -> dict[str, str]:
    """Regrade the answers to one question, in every quiz and in practice."""
    return {"workflow_id": regrade.regrade_question(call.db, call.actor, question_id)}


@api.operation(
    "GET /regrades/<workflow_id>/changes",
    STAFF,
    query=PageQuery,
    reply=page_of(schemas.ScoreChangeSchema),
)
def list_score_changes(call: Call, workflow_id: str) -> Page[Any]:
    """Whose scores a regrade changed or, in a dry run, would change."""
    return regrade.list_changes(call.db, call.actor, workflow_id, call.query)


@api.operation(
    "POST /courses/<course_id>/question-skills",
    STAFF,
    body=schemas.SkillTagsSchema,
    reply=schemas.RegradesSchema,
    max_bytes=4 * MEGABYTE,
)
def tag_questions(call: Call, course_id: str) -> dict[str, list[str]]:
    """Give questions their skills. Their quizzes are regraded, so past answers become evidence."""
    tags = call.body["questions"]
    return {"workflow_ids": regrade.tag_and_regrade(call.db, call.actor, course_id, tags)}


@api.operation(
    "POST /courses/<course_id>/retag",
    STAFF,
    body=schemas.RetagSchema,
    reply=schemas.RetaggedSchema,
    max_bytes=4 * MEGABYTE,
)
def retag_answers(call: Call, course_id: str) -> regrade.Retagged:
    """Tag or retire many questions. If they get another skill, their answers are regraded.

    That regrade also applies any change of key that was still waiting for one. Tags that differ
    only in case or spacing are one tag.
    """
    return regrade.retag(call.db, call.actor, course_id, call.body)


@api.operation(
    "GET /quizzes/<quiz_id>/analysis",
    STAFF,
    query=schemas.AnalysisQuery,
    reply=schemas.AnalysisSchema,
)
def get_analysis(call: Call, quiz_id: str) -> Analysis:
    """Facility, discrimination, option counts and flags for each question, and Cronbach's alpha.

    `alpha` is over the questions on which everyone has a score, and is null for drawn papers. A
    drawn question's figures come from the students who got it. In `facility` a blank counts as 0,
    and an unmarked essay is left out. With fewer than 10 submissions, `alpha` and `discrimination`
    are null, and only `voided` is flagged. A question with variables has its options as written,
    and no `wrong_answers`. After a key is fixed, its question is flagged `needs_regrade`.
    """
    return analyse_quiz(call.db, call.actor, quiz_id, call.query)


@api.operation("GET /classes/<class_id>/gradebook", STAFF, reply=schemas.GradebookSchema)
def get_gradebook(call: Call, class_id: str) -> Gradebook:
    """The score that counts, for each student and quiz.

    A cell is `pending` while grading or marking is still to come, and `needs_acceptance` while it
    has work that is late or came after the keys.
    """
    return gradebook(call.db, call.actor, class_id)


@api.operation("GET /courses/<course_id>/answers.csv", STAFF, doc=describe_download("csv"))
def export_answers(call: Call, course_id: str) -> Response:
    """A course's answers, without names, as the log that `quizloop evaluate` reads.

    A teacher gets their own students' answers, and an admin everyone's. It leaves out questions
    with no skill, unreleased exams, and answers whose key the student had seen. Each student is a
    code, which stays the same while `QUIZLOOP_SECRET_KEY` does.
    """
    log = export_log(call.db, call.actor, course_id)
    return Response(log, mimetype="text/csv", headers=DOWNLOAD_HEADERS)
