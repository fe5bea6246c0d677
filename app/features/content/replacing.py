"""The two ways in which a publication is settled. Call both inside `editing`."""

from collections.abc import Collection, Sequence

from sqlalchemy import select

from app.core.clock import now
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.curriculum.copy_ids import copy_id, first_id
from app.courses.materials import publishing
from app.courses.materials.packages import ACCEPTED, make_current
from app.courses.quizzes.models import Question, QuizSlot
from app.courses.syllabus import syllabus_of
from app.features.authoring.layout import update_quizzes
from app.features.content.additions import practice_questions
from app.features.content.models import DraftActivity, Production, Stage
from app.features.content.production import close, drafts_of, package_of


def replace_old(db: Db, production: Production, activity_ids: Sequence[str]) -> None:
    """Retire these activities, and make the run's version of the package the current one."""
    package = package_of(db, production)
    set_status(db, production, activity_ids, "retired")
    production.replaced_version = package.current_version
    production.replaced_activity_ids = list(activity_ids)
    production.closed_at = now()
    publishing.decide_proposal(db, package.id, production.version_number, ACCEPTED)
    # A teacher who changed the package meanwhile does not lose that change.
    if package.current_version <= production.base_version and not production.is_addition:
        make_current(db, package, production.version_number)


def withdraw_new(db: Db, production: Production) -> None:
    """Retire the activities that the run published."""
    drafts = drafts_of(db, production.id, ~DraftActivity.discarded)
    set_status(db, production, [draft.id for draft in drafts], "retired")
    close(db, production, Stage.ROLLED_BACK)


def retire_questions(db: Db, course_id: str, drafts: Sequence[DraftActivity]) -> None:
    """Take the drafts' questions out of the bank, so that nothing draws them.

    A quiz's question stays if a teacher has also listed it in another quiz.
    """
    own_quizzes = [draft.quiz_id for draft in drafts if draft.type == "quiz"]
    ids = {form["id"] for draft in drafts if draft.type == "quiz" for form in draft.questions}
    listed = select(QuizSlot.question_id).where(in_list(QuizSlot.question_id, ids))
    ids.difference_update(db.scalars(listed.where(~in_list(QuizSlot.quiz_id, own_quizzes))))
    if ids := ids | {form["id"] for form in practice_questions(drafts)}:
        db.update_many(Question, [{"id": id} for id in ids], retired=True)
        update_quizzes(db, course_id, set(), ids)


def set_status(db: Db, production: Production, activity_ids: Sequence[str], status: str) -> None:
    """A drafted quiz follows its activity, unless a teacher has set it or offers it elsewhere."""
    quiz_ids = set(drafted_quizzes(db, activity_ids).values())
    if quiz_ids:
        quiz_ids &= syllabus_of(db, production.course_id).quiz_ids_with_open_keys()
    publishing.set_activity_status(db, production.course_id, activity_ids, status, quiz_ids)


def drafted_quizzes(db: Db, activity_ids: Collection[str]) -> dict[str, str]:
    """Map each of these activities that was drafted as a quiz to the id of that quiz.

    In a copied course, it is the original that was drafted.
    """
    activities = publishing.activities_with_ids(db, activity_ids)
    by_first_id = {first_id(one.id, one.course_id): one for one in activities}
    drafts = select(DraftActivity).filter_by(type="quiz")
    return {
        one.id: draft.quiz_id if one.id == draft.id else copy_id(draft.quiz_id, one.course_id)
        for draft in db.scalars(drafts.where(in_list(DraftActivity.id, by_first_id)))
        for one in [by_first_id[draft.id]]
    }
