"""The reply that tells the LMS which quiz or practice a teacher chose."""

import secrets
from typing import Any

from app.base.identity.actor import Actor
from app.core.errors import NotFound
from app.core.runtime import Db
from app.courses.classes.access import need_active_class, need_course
from app.courses.syllabus import syllabus_of
from app.features.lti import keys
from app.features.lti.activities import custom_parameters
from app.features.lti.claims import DEEP_LINKING, LTI, RESOURCE_LINK_ITEM, VERSION
from app.features.lti.contexts import need_context
from app.features.lti.models import Launch, Platform, Target

# Moodle takes only a whole number up to this as a maximum grade. An LMS scales each score to it.
HIGHEST_MAXIMUM = 100


def signed_choice(db: Db, teacher: Actor, launch: Launch, chosen: Target, launch_url: str) -> str:
    """The token to post to the request's return URL."""
    assert launch.deep_link
    context = need_context(db, teacher, launch.context_id)
    course_id = need_active_class(db, teacher, context.class_id or "").course_id
    target = Target(course_id, chosen.quiz_id, chosen.skill_id)
    item = _described(db, teacher, course_id, target)
    item |= {"type": RESOURCE_LINK_ITEM, "url": launch_url, "custom": custom_parameters(target)}
    if not launch.deep_link.accepts_line_item:
        item.pop("lineItem", None)
    platform = db.need(Platform, launch.platform_id, "LMS")
    claims = {
        "iss": platform.client_id,
        "aud": platform.issuer,
        "nonce": secrets.token_urlsafe(16),
        f"{LTI}message_type": "LtiDeepLinkingResponse",
        f"{LTI}version": VERSION,
        f"{LTI}deployment_id": context.deployment_id,
        f"{DEEP_LINKING}content_items": [item],
    }
    if launch.deep_link.data:
        claims[f"{DEEP_LINKING}data"] = launch.deep_link.data
    return keys.sign(db, claims)


def _described(db: Db, teacher: Actor, course_id: str, target: Target) -> dict[str, Any]:
    syllabus = syllabus_of(db, course_id)
    if target.quiz_id:
        if not (quiz := syllabus.quizzes.get(target.quiz_id)) or quiz.retired:
            raise NotFound("quiz", target.quiz_id)
        points = syllabus.bank.max_score(quiz.id)
        maximum = int(points) if points in range(1, HIGHEST_MAXIMUM) else HIGHEST_MAXIMUM
        line_item = {"label": quiz.title, "scoreMaximum": maximum, "resourceId": quiz.id}
        return {"title": quiz.title, "lineItem": line_item}
    if target.skill_id:
        if target.skill_id not in syllabus.skill_names:
            raise NotFound("skill", target.skill_id)
        return {"title": syllabus.skill_names[target.skill_id]}
    return {"title": need_course(db, teacher, course_id).title}
