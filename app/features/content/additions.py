"""Material that joins what a skill has: questions for practice, or a second lesson.

An addition is a production run like any other, except that it retires nothing. It may be open
beside its package's ordinary run, so that neither has to wait for the other's reviewer.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import select

from app.base.identity.actor import Actor
from app.base.workflows import service as workflows
from app.core.clock import now
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.classes.access import need_part
from app.courses.curriculum.models import Activity, KnowledgePackage
from app.courses.quizzes.forms import CURRENT_FORMS
from app.courses.quizzes.models import Question
from app.courses.syllabus import Syllabus, syllabus_of
from app.features.content import production as runs
from app.features.content.drafts import Brief
from app.features.content.interrupted import interrupted_run
from app.features.content.models import DraftActivity, Production, Stage
from engines.messages import Message

# How much of a skill's material the model is shown. Small models have little room.
LESSONS_SHOWN, LESSON_CHARACTERS = 2, 2000
QUESTIONS_SHOWN, QUESTION_CHARACTERS = 10, 300

DRAWN_BY_A_QUIZ = Message(
    "skill_drawn_by_quiz",
    "Homework, an exam or a draft quiz draws from all of this skill's questions, which keeps new "
    "ones from practice too. A teacher can limit its draws to a tag.",
)


def produce(db: Db, actor: Actor, package_id: str, types: Collection[str]) -> str:
    """Draft a "reading", "practice" questions or both. Returns the workflow's id."""
    package = need_part(db, actor, KnowledgePackage, package_id, "knowledge package")
    runs.require_in_use(db, package)
    runs.require_generator(db)
    if workflow_id := start(db, actor, package, "manual", types):
        return workflow_id
    raise runs.already_open(db, _exclusive_key(package))


def start(
    db: Db, actor: Actor, package: KnowledgePackage, trigger_type: str, types: Collection[str]
) -> str | None:
    """The workflow's id, or None if one is open. A reviewed run that failed is resumed."""
    if failed := interrupted_run(db, runs.WORKFLOW, _exclusive_key(package)):
        workflows.resume(db, actor, failed.id)
        return failed.id
    workflows.cancel_if_failed(db, actor, runs.WORKFLOW, _exclusive_key(package))
    if id := runs.open_run(db, package, trigger_type, _exclusive_key(package)):
        ordered = [type for type in ("reading", "practice") if type in types]
        runs.plan(db, actor, id, package, package.current_version, types=ordered, is_addition=True)
    return id


def with_existing(db: Db, production: Production, draft: DraftActivity, brief: Brief) -> Brief:
    """Add what the draft will stand beside. No question that is kept from practice is shown."""
    if draft.type == "practice":
        offered = syllabus_of(db, production.course_id).sharing.for_practice(now())
        latest = [one.id for one in offered.get(brief.skill_id, [])[-QUESTIONS_SHOWN:]]
        rows = db.execute(CURRENT_FORMS.where(in_list(Question.id, latest)))
        texts = tuple(row.form["text"][:QUESTION_CHARACTERS] for row in rows)
        return replace(brief, existing_questions=texts)
    if production.is_addition:
        live = select(Activity.body).filter_by(skill_id=brief.skill_id, status="active")
        readings = live.filter_by(type="reading").order_by(Activity.position).limit(LESSONS_SHOWN)
        texts = tuple(body[:LESSON_CHARACTERS] for body in db.scalars(readings) if body)
        return replace(brief, existing_lessons=texts)
    return brief


def is_drawn_by_graded_quiz(syllabus: Syllabus, skill_id: str) -> bool:
    """Whether a quiz that keeps its questions from practice would draw any new one on the skill."""
    return any(
        draw.skill_id in (None, skill_id) and not draw.tags
        for quiz in syllabus.sharing.quizzes.values()
        if not quiz.retired and not quiz.serves_practice(now())
        for draw in syllabus.bank.draws(quiz.id)
    )


def practice_questions(drafts: Sequence[DraftActivity]) -> list[dict[str, Any]]:
    return [form for draft in drafts if draft.type == "practice" for form in draft.questions]


def run_that_replaced(db: Db, addition: Production) -> Production | None:
    """The published run that has retired this addition's lesson, if there is one."""
    own = {draft.id for draft in runs.drafts_of(db, addition.id)}
    published = select(Production).filter_by(
        knowledge_package_id=addition.knowledge_package_id, stage=Stage.PUBLISHED.value
    )
    found = (run for run in db.scalars(published) if own & set(run.replaced_activity_ids or ()))
    return next(found, None)


def _exclusive_key(package: KnowledgePackage) -> str:
    """No package's id has a slash, so this is never the key of an ordinary run."""
    return f"{package.id}/addition"
