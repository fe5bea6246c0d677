"""Reading and changing single questions. Past answers keep their version until a regrade."""

from collections.abc import Mapping, Sequence
from typing import Any

from marshmallow import ValidationError
from sqlalchemy import Row, select

from app.base.identity.actor import Actor
from app.core.collections import grouped
from app.core.errors import Invalid
from app.core.paging import Page, matching, paginate
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.classes.access import course_ids_of, need_course, need_part
from app.courses.curriculum.editing import editing
from app.courses.curriculum.models import Indicator
from app.courses.curriculum.parts import Fields, require
from app.courses.quizzes.forms import CURRENT_FORMS
from app.courses.quizzes.models import Question, QuestionVersion
from app.courses.quizzes.question_schemas import SCHEMAS, Form, load_edited_question
from app.features.authoring.saving import require_skills, save_quizzes, set_papers
from engines.grading.credits import with_agreeing_credits
from engines.messages import Message

WITH_LOCATION = CURRENT_FORMS.order_by(None).add_columns(Question.course_id, Question.retired)
LOCATION = ("course_id", "quiz_id", "version", "retired")
SKILL_FIELDS = ("skill_id", "indicator_id")


def get_question(db: Db, actor: Actor, question_id: str) -> Form:
    """A question's form, with its course, its quiz, its version and whether it is retired."""
    need_part(db, actor, Question, question_id, "question")
    return _view(db.execute(WITH_LOCATION.where(Question.id == question_id)).one())


def list_questions(db: Db, actor: Actor, query: Mapping[str, Any]) -> Page[Form]:
    if query.get("course_id"):
        need_course(db, actor, query["course_id"])
    rows = WITH_LOCATION.where(Question.course_id.in_(course_ids_of(actor)))
    rows = rows.where(*matching(Question, query, "course_id", "quiz_id", "retired"))
    if skill_id := query.get("skill_id"):
        indicators = select(Indicator.id).filter_by(skill_id=skill_id)
        rows = rows.where((Question.skill_id == skill_id) | Question.indicator_id.in_(indicators))
    if query.get("untagged"):
        rows = rows.where(Question.skill_id.is_(None), Question.indicator_id.is_(None))
    return paginate(db, rows, Question.id, query).map(_view)


def change_question(db: Db, actor: Actor, question_id: str, changes: Fields) -> Form:
    """Make a new version. A field that is given replaces the old value, and null removes it."""
    course_id = need_part(db, actor, Question, question_id, "question").course_id
    with editing(db, course_id):
        before = db.execute(WITH_LOCATION.where(Question.id == question_id)).one()
        for name in ("id", "course_id", "quiz_id"):
            if changes.get(name, getattr(before, name)) != getattr(before, name):
                raise Invalid.field(name, Message("unchangeable", "Cannot be changed."))
        form = _changed(before.form, {k: v for k, v in changes.items() if k not in LOCATION})
        require_skills(db, course_id, {"": form})
        retired = {question_id} if changes.get("retired", before.retired) else set()
        _save(db, actor, course_id, [(before.quiz_id, form)], retired)
    return get_question(db, actor, question_id)


def tag_questions(db: Db, actor: Actor, course_id: str, tags: Sequence[Fields]) -> set[str]:
    """Each tag is an `id` with a `skill_id` or an `indicator_id`. Returns the quizzes changed."""
    need_course(db, actor, course_id)
    require_skills(db, course_id, {f"questions.{n}.": tag for n, tag in enumerate(tags)})
    with editing(db, course_id):
        named = WITH_LOCATION.where(in_list(Question.id, (tag["id"] for tag in tags)))
        rows = {row.id: row for row in db.execute(named.where(Question.course_id == course_id))}
        changed = {}
        for index, tag in enumerate(tags):
            require(tag["id"], rows, "question", f"questions.{index}.id")
            before = rows[tag["id"]]
            if (form := _changed(before.form, tag)) != before.form:
                changed[before.id] = (before.quiz_id, form)
        retired = {id for id in changed if rows[id].retired}
        _save(db, actor, course_id, list(changed.values()), retired)
    return {quiz_id for quiz_id, _ in changed.values()}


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


def _view(row: Row[Any]) -> Form:
    form = with_agreeing_credits(row.form)
    return {"voided": False, **form, **{name: getattr(row, name) for name in LOCATION}}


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


def _save(
    db: Db, actor: Actor, course_id: str, forms: Sequence[tuple[str, Form]], retired: set[str]
) -> None:
    ordered = select(Question.id, Question.position).filter_by(course_id=course_id)
    positions = dict(db.execute(ordered).all())
    # Sorted, because a list that names all of a quiz's questions also sets their order.
    by_quiz = grouped(sorted(forms, key=lambda pair: positions[pair[1]["id"]]), lambda p: p[0])
    quizzes = [{"id": id, "questions": [form for _, form in own]} for id, own in by_quiz.items()]
    save_quizzes(db, actor, course_id, quizzes)
    if retired:
        db.update_many(Question, [{"id": id} for id in retired], retired=True)
        set_papers(db, by_quiz)
