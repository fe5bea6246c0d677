from dataclasses import replace
from typing import Any

from app.attempts import quiz_access
from app.attempts.release import release_quiz
from app.base.identity.actor import CLASSROOM, STAFF
from app.base.web.api import MEGABYTE, Api, Call, json_body
from app.base.web.openapi import describe_body
from app.core.paging import Page, PageQuery, page_of
from app.courses.classes.access import need_course
from app.courses.classes.schemas import CourseFilter
from app.courses.quizzes import schemas
from app.courses.quizzes.models import Assignment, Extension
from app.courses.quizzes.question_schemas import Form
from app.courses.quizzes.schemas import QuizViewSchema, QuizWithKeysSchema
from app.features.authoring import building, overlap, questions, scheduling
from app.features.authoring.templates import checking_templates
from app.features.authoring.warnings import listed_warnings, with_warnings

api = Api("quizzes")

ASSIGNMENTS = "/quizzes/<quiz_id>/assignments"
EXTENSIONS = "/quizzes/<quiz_id>/extensions"


@api.operation("GET /quizzes", CLASSROOM, query=CourseFilter, reply=page_of(QuizViewSchema))
def list_quizzes(call: Call) -> Page[quiz_access.QuizView]:
    """List quizzes, without their questions."""
    return quiz_access.list_quizzes(call.db, call.actor, call.query)


@api.operation("GET /quizzes/<quiz_id>", CLASSROOM, reply=schemas.QuizForRoleSchema)
def get_quiz(call: Call, quiz_id: str) -> quiz_access.QuizView:
    """Read a quiz. A student gets it once it is open, without keys or feedback."""
    return quiz_access.get_quiz(call.db, call.actor, quiz_id)


@api.operation(
    "PATCH /quizzes/<quiz_id>",
    STAFF,
    body=schemas.QuizChangeSchema,
    reply=QuizWithKeysSchema,
    max_bytes=8 * MEGABYTE,
)
def change_quiz(call: Call, quiz_id: str) -> quiz_access.QuizView:
    """Change a quiz's settings, or add to and update its questions.

    Any draws that it gives replace all of the old ones. A draw that the bank cannot fill is 422. An
    exam that is under way stays an exam if it loses its times and limits.
    """
    scheduling.change_quiz(call.db, call.actor, quiz_id, call.body)
    return quiz_access.get_quiz(call.db, call.actor, quiz_id)


@api.operation(
    "PUT /quizzes/<quiz_id>/questions",
    STAFF,
    body=schemas.SlotsSchema,
    reply=QuizWithKeysSchema,
    max_bytes=8 * MEGABYTE,
    parse=checking_templates(json_body),
)
def set_questions(call: Call, quiz_id: str) -> quiz_access.QuizView:
    """Replace a quiz's list of questions and draws. What is left out stays in the bank.

    A retired question keeps its place, in case it is asked again.
    """
    scheduling.set_questions(call.db, call.actor, quiz_id, call.body["questions"])
    return quiz_access.get_quiz(call.db, call.actor, quiz_id)


@api.operation(
    "GET /quizzes/<quiz_id>/preview", STAFF, query=schemas.PreviewQuery, reply=schemas.PreviewSchema
)
def preview_quiz(call: Call, quiz_id: str) -> dict[str, Any]:
    """The questions as one student could get them now. Nothing is stored."""
    paper = building.preview(call.db, call.actor, quiz_id, call.query["seed"])
    return {"max_score": paper.max_score, "questions": paper.for_student(call.query["seed"])}


@api.operation("GET /quizzes/<quiz_id>/overlap", STAFF, reply=schemas.OverlapSchema)
def get_overlap(call: Call, quiz_id: str) -> overlap.Overlap:
    """Which of a quiz's questions other quizzes hold, practice loses, or students have seen."""
    return overlap.overlap_of(call.db, call.actor, quiz_id)


@api.operation("POST /quizzes/<quiz_id>/release", STAFF, reply=QuizWithKeysSchema)
def release_results(call: Call, quiz_id: str) -> quiz_access.QuizView:
    """Release homework or an exam now, without waiting for its close or its last student.

    Keys show from that moment. A `quiz_release` workflow then adds an exam's evidence to each
    learner's state, at the time when they handed it in.
    """
    release_quiz(call.db, call.actor, quiz_id)
    return quiz_access.get_quiz(call.db, call.actor, quiz_id)


@api.operation("DELETE /quizzes/<quiz_id>", STAFF)
def retire_quiz(call: Call, quiz_id: str) -> None:
    """Retire a quiz. Students can no longer take it; their work stays."""
    scheduling.change_quiz(call.db, call.actor, quiz_id, {"retired": True})


@api.operation(
    f"GET {ASSIGNMENTS}", STAFF, query=PageQuery, reply=page_of(schemas.AssignmentSchema)
)
def list_assignments(call: Call, quiz_id: str) -> Page[Assignment]:
    """List your classes that a quiz is set for."""
    return scheduling.list_assignments(call.db, call.actor, quiz_id, call.query)


@api.operation(
    f"PUT {ASSIGNMENTS}/<class_id>",
    STAFF,
    body=schemas.AssignmentSchema,
    reply=schemas.AssignmentSchema,
)
def assign_quiz(call: Call, quiz_id: str, class_id: str) -> Assignment:
    """Set a quiz for a class. A time left out is the quiz's own."""
    return scheduling.assign(call.db, call.actor, quiz_id, class_id, call.body)


@api.operation(f"DELETE {ASSIGNMENTS}/<class_id>", STAFF)
def unassign_quiz(call: Call, quiz_id: str, class_id: str) -> None:
    """Take a class off a quiz. A quiz that is set for no class is for the whole course."""
    scheduling.unassign(call.db, call.actor, quiz_id, class_id)


@api.operation(f"GET {EXTENSIONS}", STAFF, query=PageQuery, reply=page_of(schemas.ExtensionSchema))
def list_extensions(call: Call, quiz_id: str) -> Page[Extension]:
    """List your students' extensions on a quiz."""
    return scheduling.list_extensions(call.db, call.actor, quiz_id, call.query)


@api.operation(
    f"PUT {EXTENSIONS}/<student_id>",
    STAFF,
    body=schemas.ExtensionSchema,
    reply=schemas.ExtensionSchema,
)
def give_extension(call: Call, quiz_id: str, student_id: str) -> Extension:
    """Give one student a later close, more attempts or more minutes. What is left out stays.

    Null removes a field. A time before the quiz's close is 422.
    """
    return scheduling.extend(call.db, call.actor, quiz_id, student_id, call.body)


@api.operation(f"DELETE {EXTENSIONS}/<student_id>", STAFF)
def withdraw_extension(call: Call, quiz_id: str, student_id: str) -> None:
    """Withdraw a student's extension."""
    scheduling.withdraw_extension(call.db, call.actor, quiz_id, student_id)


@api.operation(
    "GET /questions", STAFF, query=schemas.QuestionQuery, reply=page_of(schemas.QuestionViewSchema)
)
def list_questions(call: Call) -> Page[Form]:
    """List questions, with their keys."""
    page = questions.list_questions(call.db, call.actor, call.query)
    return replace(page, items=with_warnings(call.db, page.items))


@api.operation(
    "POST /courses/<course_id>/questions",
    STAFF,
    body=schemas.NewQuestionsSchema,
    reply=schemas.AddedQuestionsSchema,
    max_bytes=8 * MEGABYTE,
    parse=checking_templates(json_body),
)
def add_questions(call: Call, course_id: str) -> dict[str, Any]:
    """Add new questions to a course's bank. The reply lists those whose maths may be wrong."""
    # The maths is checked first, so that nothing is locked meanwhile.
    with call.db.runtime.reading(call.db.organization_id) as reader:
        locale = need_course(reader, call.actor, course_id).locale
    to_check = listed_warnings(call.body["questions"], locale)
    questions.add_questions(call.db, call.actor, course_id, call.body["questions"])
    return {"to_check": to_check}


@api.operation("GET /questions/<question_id>", STAFF, reply=schemas.QuestionViewSchema)
def get_question(call: Call, question_id: str) -> Form:
    """Read a question, with its key."""
    return with_warnings(call.db, [questions.get_question(call.db, call.actor, question_id)])[0]


@api.operation(
    "PATCH /questions/<question_id>",
    STAFF,
    body=schemas.QuestionChangeSchema,
    reply=schemas.QuestionViewSchema,
    doc={"requestBody": describe_body(schemas.QUESTION_CHANGE())},
)
def change_question(call: Call, question_id: str) -> Form:
    """Make a new version of a question, or void it. Past scores change only in a regrade.

    A field that is given replaces the old one whole, and null removes it. A reworded `passage` is
    reworded in every question that has it, and null takes only this question out.

    An edit that sets a credit which contradicts the key is 422. When the key changes, the credits
    follow it: a single choice loses the credits that contradict it. In a multiple choice the right
    options share the points equally, unless their credits still add up to 1, and an option that has
    become wrong gets the question's largest penalty.
    """
    changed = questions.change_question(call.db, call.actor, question_id, call.body)
    return with_warnings(call.db, [changed])[0]


@api.operation("DELETE /questions/<question_id>", STAFF)
def retire_question(call: Call, question_id: str) -> None:
    """Retire a question. It is no longer asked; past answers keep their scores.

    `PATCH` with `retired: false` brings it back. A change that would leave the draws of a quiz in
    use short of questions is 422. A draft or a released quiz may be left short, and cannot then be
    set for a class, extended or printed.
    """
    questions.change_question(call.db, call.actor, question_id, {"retired": True})


@api.operation(
    "GET /questions/<question_id>/versions",
    STAFF,
    query=PageQuery,
    reply=page_of(schemas.QuestionVersionSchema),
)
def list_question_versions(call: Call, question_id: str) -> Page[Form]:
    """Who changed a question, when, and in which fields. Newest first."""
    return questions.list_versions(call.db, call.actor, question_id, call.query)
