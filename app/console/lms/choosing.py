"""For a teacher who came from an LMS: choosing the class, and then what an activity opens."""

from flask import Response, render_template, request, url_for
from flask_babel import gettext

from app.base.identity.actor import Role
from app.base.web.api import Call
from app.console import frames, sessions
from app.console.account import credentials
from app.console.inputs import typed
from app.console.lms.launch import posting, teacher_page
from app.console.pages import Area, go
from app.console.shell import CONTENT_SECURITY_POLICY
from app.core.clock import now
from app.core.errors import NotFound
from app.core.fields import load
from app.courses.classes.access import need_active_class
from app.courses.syllabus import syllabus_of
from app.features.enrolment.service import all_classes
from app.features.lti import contexts, deep_linking, matching
from app.features.lti.addresses import origin_of
from app.features.lti.launches import need_launch
from app.features.lti.models import Launch, Target
from app.features.lti.routes import tool_addresses
from app.features.lti.schemas import LmsClassChoiceSchema

area = Area("lms_choosing")

LAUNCH = "/lti/launches/<launch_id>"
TEACHERS = (Role.TEACHER,)


@area.page(f"GET {LAUNCH}", TEACHERS)
def show(call: Call, launch_id: str) -> Response | str:
    db, teacher = call.db, call.actor
    launch = need_launch(db, teacher, launch_id)
    context = contexts.need_context(db, teacher, launch.context_id)
    if not context.class_id:
        return render_template(
            "console/lms/class.html",
            launch=launch,
            lms_course=context,
            classes=[room for room in all_classes(db, teacher) if not room.retired],
            courses=contexts.offered_courses(db, teacher, context),
            is_made_by_lms=matching.is_made_by_lms(db, teacher.id),
        )
    room = need_active_class(db, teacher, context.class_id)
    if not launch.deep_link:
        return go(url_for("console.classes_standing.heat", class_id=room.id))
    syllabus = syllabus_of(db, room.course_id)
    practisable = syllabus.sharing.for_practice(now())
    return render_template(
        "console/lms/content.html",
        launch=launch,
        room=room,
        quizzes=[quiz for quiz in syllabus.quizzes.values() if not quiz.retired],
        skills={id: name for id, name in syllabus.skill_names.items() if id in practisable},
    )


@area.page(f"POST {LAUNCH}/class", TEACHERS, form=show)
def link_class(call: Call, launch_id: str) -> Response:
    launch = need_launch(call.db, call.actor, launch_id)
    choice = load(LmsClassChoiceSchema(), typed("class_id", "course_id"))
    contexts.link(call.db, call.actor, launch.context_id, choice)
    page = teacher_page(call.db, launch) if launch.activity else _page_of(launch)
    return go(page, gettext("The class is linked. Its students follow the LMS from now on."))


@area.page(f"POST {LAUNCH}/account", TEACHERS, form=show)
def link_account(call: Call, launch_id: str) -> Response:
    """The launch proves who they are in the LMS, and the password who they are here."""
    school = call.actor.organization_id
    given = credentials.Credentials(
        login=request.form.get("login", "").strip(),
        password=request.form.get("password", ""),
        school=school,
        usual_school=school,
        address=request.remote_addr or "",
    )
    owner = credentials.identify(given)
    launch = need_launch(call.db, call.actor, launch_id)
    matching.move_links(call.db, call.actor.id, owner.id)
    launch.teacher_id = owner.id
    sessions.renew(call.db, owner.id)
    return go(_page_of(launch), gettext("The LMS opens this account from now on."))


@area.page(f"GET {LAUNCH}/choice", TEACHERS)
def choose(call: Call, launch_id: str) -> Response:
    """It stores nothing. The browser takes the signed choice to the LMS."""
    launch = need_launch(call.db, call.actor, launch_id)
    if not launch.deep_link:
        raise NotFound("launch", launch_id)
    chosen = Target(quiz_id=request.args.get("quiz_id"), skill_id=request.args.get("skill_id"))
    launch_url, return_url = tool_addresses().launch_url, launch.deep_link.return_url
    token = deep_linking.signed_choice(call.db, call.actor, launch, chosen, launch_url)
    response = posting(return_url, {"JWT": token})
    # The rule also covers where the LMS redirects the form to.
    allowed = " ".join(["form-action", origin_of(return_url) or "", *frames.allowed_origins()])
    policy = CONTENT_SECURITY_POLICY.replace("form-action", allowed)
    response.headers["Content-Security-Policy"] = policy
    return response


def _page_of(launch: Launch) -> str:
    return url_for(".show", launch_id=launch.id)
