"""What an activity in the LMS opens. Its custom parameters say so, and survive a course's copy."""

from collections.abc import Container
from dataclasses import asdict, fields
from urllib.parse import quote, unquote

from sqlalchemy import select

from app.base.identity.directory import lock_organization
from app.core.clock import new_id
from app.core.errors import Conflict
from app.core.runtime import Db
from app.courses.curriculum.copy_ids import copy_id, first_id
from app.courses.syllabus import Syllabus
from app.features.lti.documents import LONGEST_URL, Document
from app.features.lti.gradebooks import catch_up_activity, scores_go_to
from app.features.lti.models import Activity, Launch, ResourceLink, Target
from engines.messages import Message

NOT_IN_COURSE = Message(
    "lti_not_in_course",
    "This activity opens something that is not in the class's course. "
    "A teacher can choose its content again in the LMS.",
)


def custom_parameters(target: Target) -> dict[str, str]:
    """Percent-encoded, because an LMS gives `$`, `;` and `=` meanings of its own."""
    return {name: quote(id, safe="@") for name, id in asdict(target).items() if id}


def read_target(custom: Document) -> Target:
    ids = Document({
        field.name: unquote(custom.text(field.name, LONGEST_URL) or "") for field in fields(Target)
    })  # fmt: skip
    return Target(**{name: ids.text(name) for name in ids.values})


def in_course(target: Target, syllabus: Syllabus) -> Target:
    """The target in the class's course, which may be a copy of the one that it was chosen from."""

    def own(id: str | None, known: Container[str]) -> str | None:
        if id is None or id in known:
            return id
        original = first_id(id, target.course_id or "")
        for candidate in (copy_id(original, syllabus.course_id), original):
            if candidate in known:
                return candidate
        raise Conflict(NOT_IN_COURSE, code=NOT_IN_COURSE.code)

    quiz_id = own(target.quiz_id, syllabus.quizzes)
    return Target(syllabus.course_id, quiz_id, own(target.skill_id, syllabus.skill_names))


def record(db: Db, launch: Launch, activity: Activity, quiz_id: str | None) -> None:
    """Remember which quiz the activity opens, and where its grades go."""
    key = {"context_id": launch.context_id, "lms_id": activity.lms_id}
    stored = select(ResourceLink).filter_by(**key).execution_options(populate_existing=True)
    if _is_up_to_date(db.scalar(stored), launch, activity, quiz_id):
        return
    lock_organization(db)
    link = db.scalar(stored)
    if link and link.quiz_id != quiz_id:
        db.delete(link)
        db.flush()
        link = None
    if not quiz_id:
        return
    before = link and (link.platform_id, scores_go_to(link))
    link = link or ResourceLink(id=new_id("link"), quiz_id=quiz_id, **key)
    link.platform_id, link.grade_scopes = launch.platform_id, activity.grade_scopes
    link.line_item_url = activity.line_item_url
    db.add(link)
    if before != (link.platform_id, scores_go_to(link)):
        catch_up_activity(db, link)


def _is_up_to_date(
    link: ResourceLink | None, launch: Launch, activity: Activity, quiz_id: str | None
) -> bool:
    if not link:
        return not quiz_id
    wanted = quiz_id, launch.platform_id, activity.line_item_url, activity.grade_scopes
    return (link.quiz_id, link.platform_id, link.line_item_url, link.grade_scopes) == wanted
