"""Reading and changing single questions. Past answers keep their version until a regrade."""

from collections.abc import Mapping, Sequence
from typing import Any

from marshmallow import ValidationError
from sqlalchemy import Row, select

from app.base.identity.actor import Actor
from app.core.collections import grouped
from app.core.errors import Conflict, Invalid
from app.core.paging import Page, paginate
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.classes.access import need_course, need_part
from app.courses.curriculum.editing import editing
from app.courses.curriculum.parts import Fields
from app.courses.quizzes.forms import CURRENT_FORMS
from app.courses.quizzes.models import Question, QuestionVersion, Quiz, QuizSlot
from app.courses.quizzes.question_schemas import SCHEMAS, Form, load_edited_question
from app.features.authoring.layout import update_quizzes
from app.features.authoring.passages import others_sharing
from app.features.authoring.saving import save_quizzes
from app.features.authoring.search import find_questions
from app.features.authoring.versions import SKILL_FIELDS, require_skills, save_versions
from engines.grading.credits import with_agreeing_credits
from engines.messages import Message

WITH_LOCATION = CURRENT_FORMS.order_by(None).add_columns(Question.course_id, Question.retired)
VIEW_FIELDS = ("course_id", "quiz_id", "quiz_ids", "version", "retired", "warnings")


def get_question(db: Db, actor: Actor, question_id: str) -> Form:
    """A question's form, with its course, its quizzes, its version and whether it is retired."""
    need_part(db, actor, Question, question_id, "question")
    return _views(db, db.execute(WITH_LOCATION.where(Question.id == question_id)).all())[0]


def list_questions(db: Db, actor: Actor, query: Mapping[str, Any]) -> Page[Form]:
    found = WITH_LOCATION.where(in_list(Question.id, find_questions(db, actor, query)))
    page = paginate(db, found, Question.id, query)
    views = {view["id"]: view for view in _views(db, page.items)}
    return page.map(lambda row: views[row.id])


def questions_by_id(db: Db, ids: Sequence[str]) -> dict[str, Form]:
    """Each as `get_question` gives it. The caller checks that the actor may see them."""
    rows = db.execute(WITH_LOCATION.where(in_list(Question.id, ids))).all()
    return {view["id"]: view for view in _views(db, rows)}


def add_questions(
    db: Db, actor: Actor, course_id: str, forms: Sequence[Form], quiz_id: str | None = None
) -> None:
    """Add new questions to the bank and, if a quiz is given, also to the end of that quiz."""
    need_course(db, actor, course_id)
    with editing(db, course_id):
        given = in_list(Question.id, (form["id"] for form in forms))
        if id := db.scalar(select(Question.id).filter_by(course_id=course_id).where(given)):
            problem = Message("question_exists", "There is already a question {id!r}.", id=id)
            raise Conflict(problem, {"id": id})
        if quiz_id:
            need_part(db, actor, Quiz, quiz_id, "quiz")
        references = [{"ref": form["id"]} for form in forms]
        quizzes = [{"id": quiz_id, "questions": references}] if quiz_id else []
        save_quizzes(db, actor, course_id, quizzes, forms)


def change_question(db: Db, actor: Actor, question_id: str, changes: Fields) -> Form:
    """Make a new version. A field that is given replaces the old value, and null removes it.

    A passage that is reworded is also reworded in the questions that share it.
    """
    course_id = need_part(db, actor, Question, question_id, "question").course_id
    with editing(db, course_id):
        before = db.execute(WITH_LOCATION.where(Question.id == question_id)).one()
        [view] = _views(db, [before])
        for name in ("id", "course_id", "quiz_id", "quiz_ids"):
            if changes.get(name, view[name]) != view[name]:
                raise Invalid.field(name, Message("unchangeable", "Cannot be changed."))
        form = _changed(before.form, {k: v for k, v in changes.items() if k not in VIEW_FIELDS})
        require_skills(db, course_id, {"": form})
        retired = {question_id} if changes.get("retired", before.retired) else set()
        sharing = []
        if form.get("passage") not in (None, before.form.get("passage")):
            sharing = others_sharing(db, course_id, before.form)
        forms = [form, *(row.form | {"passage": form["passage"]} for row in sharing)]
        _save(db, actor, course_id, forms, retired | {row.id for row in sharing if row.retired})
    return get_question(db, actor, question_id)


def list_versions(db: Db, actor: Actor, question_id: str, query: Mapping[str, Any]) -> Page[Form]:
    """Newest first, each with the fields in which it differs from the one before."""
    need_part(db, actor, Question, question_id, "question")
    own = select(QuestionVersion).filter_by(question_id=question_id)
    page = paginate(db, own, QuestionVersion.id, query, newest_first=True)
    earlier = own.where(QuestionVersion.version.in_([one.version - 1 for one in page.items]))
    forms = {one.version: one.form for one in db.scalars(earlier)}

    def view(one: QuestionVersion) -> Form:
        before = forms.get(one.version - 1, one.form)
        changed = [name for name in before | one.form if before.get(name) != one.form.get(name)]
        made = {"created_by": one.created_by, "created_at": one.created_at}
        return {"version": one.version, "changed": changed, "question": one.form, **made}

    return page.map(view)


def _views(db: Db, rows: Sequence[Row[Any]]) -> list[Form]:
    slots = select(QuizSlot.question_id, QuizSlot.quiz_id).join(Quiz).order_by(Quiz.position)
    slots = slots.where(in_list(QuizSlot.question_id, (row.id for row in rows)))
    listing = grouped(db.execute(slots), lambda slot: slot.question_id)

    def view(row: Row[Any]) -> Form:
        quiz_ids = [slot.quiz_id for slot in listing.get(row.id, ())]
        location = {name: getattr(row, name) for name in ("course_id", "version", "retired")}
        location |= {"quiz_ids": quiz_ids, "quiz_id": next(iter(quiz_ids), None)}
        return {"voided": False, **with_agreeing_credits(row.form), **location}

    return [view(row) for row in rows]


def _changed(form: Form, changes: Fields) -> Form:
    """Apply the changes. A new skill drops the old indicator, and a new type the old fields."""
    kind = changes.get("type")
    kept = set(SCHEMAS[kind].fields if isinstance(kind, str) and kind in SCHEMAS else form)
    if changes.keys() & SKILL_FIELDS:
        kept -= set(SKILL_FIELDS)
    try:
        edited = {name: form[name] for name in form if name in kept} | dict(changes)
        return load_edited_question(edited, before=form)
    except ValidationError as error:
        raise Invalid.fields(error.messages) from None


def _save(db: Db, actor: Actor, course_id: str, forms: Sequence[Form], retired: set[str]) -> None:
    ordered = select(Question.id, Question.position).filter_by(course_id=course_id)
    positions = dict(
        db.execute(ordered.where(in_list(Question.id, (f["id"] for f in forms)))).all()
    )
    # Sorted, because a list that names all of the bank's questions also sets their order.
    forms = sorted(forms, key=lambda form: positions[form["id"]])
    update_quizzes(db, course_id, set(), save_versions(db, actor, course_id, forms, retired))
