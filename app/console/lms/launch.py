"""A launch: from the LMS to `login`, back to the LMS, and then to `launch` with a signed token."""

from flask import Response, flash, make_response, render_template, request, session, url_for
from flask_babel import gettext
from markupsafe import Markup

from app.attempts.quiz_access import is_set_for_student
from app.base.identity.actor import STUDENTS
from app.base.web.api import Call, runtime
from app.console import frames, sessions
from app.console.forms import unsent
from app.console.language import lacks_time_zone
from app.console.lms import browser_binding
from app.console.pages import PUBLIC, Area, go
from app.core.errors import RequestError, Unauthenticated
from app.core.runtime import Db
from app.features.lti import launches, logins, matching
from app.features.lti.addresses import with_query
from app.features.lti.claims import LaunchMessage, read_launch
from app.features.lti.documents import Document
from app.features.lti.models import Launch
from app.features.lti.platforms import framing_origins
from app.features.lti.routes import tool_addresses
from engines.messages import Message

area = Area("lms_launch")

REPOSTED = "reposted"
# A key in the session: the issuer and the subject of the launch that started it.
LAST_VISITOR = "lms_visitor"

OTHER_BROWSER = Message(
    "lti_other_browser",
    "This launch was not started in this browser, or was already used. "
    "Open the activity again in the LMS.",
)
LMS_REFUSED = Message("lti_lms_refused", "The LMS refused the launch: {cause}")


@area.page("GET /lti/login", PUBLIC)
def login() -> Response:
    """An LMS answers a login only once, so the cookie is tried out before the browser goes back."""
    asked = {name: request.values[name] for name in logins.PARAMETERS if name in request.values}
    platform = logins.find_platform(runtime(), asked)
    frames.allow(framing_origins(platform))
    started, secret = logins.start(platform)
    response = go(with_query(url_for(".authorize"), asked | {"nonce": started.nonce}))
    browser_binding.bind(response, started, secret)
    return response


@area.page("POST /lti/login", PUBLIC, is_cross_site=True)
def posted_login() -> Response:
    return login()


@area.page("GET /lti/authorize", PUBLIC)
def authorize() -> Response | str:
    asked = request.args.to_dict()
    started = logins.Login(logins.find_platform(runtime(), asked), asked.pop("nonce", ""))
    frames.allow(framing_origins(started.platform))
    if not browser_binding.has_any_cookie(started):
        again = with_query(url_for(".login"), asked)
        return render_template("console/lms/new_window.html", url=again)
    return go(logins.authorization_url(runtime(), started, asked, tool_addresses().launch_url))


@area.page("POST /lti/launch", PUBLIC, is_cross_site=True)
def launch() -> Response:
    sent = Document(request.form.to_dict())
    started, started_at = logins.resume(runtime(), sent.required("state", logins.LONGEST_STATE))
    frames.allow(framing_origins(started.platform))
    logins.require_recent(started_at)
    if cause := sent.label("error", "error_description"):
        raise Unauthenticated(LMS_REFUSED.format(cause=cause))
    is_ordinary = browser_binding.has_ordinary_cookie(started)
    if REPOSTED not in request.form and (not is_ordinary or lacks_time_zone()):
        # Ordinary cookies do not come with another site's POST, so our own page sends it again.
        # That page also reports the time zone, which the first page needs for a quiz's times.
        fields = {name: request.form.get(name, "") for name in ("state", "id_token")}
        return posting(url_for(".launch"), fields | {REPOSTED: "yes"})
    if not browser_binding.has_any_cookie(started):
        raise Unauthenticated(OTHER_BROWSER)
    response = _enter(started, is_partitioned=not is_ordinary)
    browser_binding.release(response, started)
    return response


def posting(url: str, fields: dict[str, str]) -> Response:
    """A page that posts these fields by itself."""
    return make_response(render_template("console/lms/posting.html", url=url, fields=fields))


def _enter(started: logins.Login, is_partitioned: bool) -> Response:
    claims = launches.verify_launch(runtime(), started, request.form.get("id_token", ""))
    visitor = started.platform.issuer, claims.get("sub")
    try:
        response = _admit(started, read_launch(claims), is_partitioned)
    except RequestError:
        # On a shared computer, the refusal would lead on to the last user's pages.
        if session.get(LAST_VISITOR) != visitor:
            sessions.sign_out()
        raise
    session[LAST_VISITOR] = visitor
    return response


def _admit(started: logins.Login, message: LaunchMessage, is_partitioned: bool) -> Response:
    visit = sessions.LmsVisit(framing_origins(started.platform), is_partitioned, message.language)
    with runtime().writing(started.platform.organization_id) as db:
        arrival = launches.accept(db, started, message)
        page = _first_page(db, arrival)
        sessions.sign_in_from_lms(db, arrival.user_id, visit)
        if arrival.launch.teacher_id and matching.has_open_matches(db, arrival.launch.context_id):
            url = url_for("console.classes_lms.show", class_id=arrival.class_id)
            said = gettext("Some students cannot come in until you confirm who they are.")
            flash(Markup('<a href="{}">{}</a>').format(url, said), "warn")
    return go(page)


def _first_page(db: Db, arrival: launches.Arrival) -> str:
    if not arrival.user_id:
        return url_for(".waiting")
    if arrival.launch.teacher_id and not (arrival.launch.activity and arrival.class_id):
        return url_for("console.lms_choosing.show", launch_id=arrival.launch.id)
    if arrival.launch.teacher_id:
        page = teacher_page(db, arrival.launch)
    else:
        page = _student_page(db, arrival.launch, arrival.user_id)
    return unsent.waiting_page(db, arrival.user_id) or page


def teacher_page(db: Db, launch: Launch) -> str:
    """The address of what the launch's activity opens."""
    room, target = launches.open_activity(db, launch)
    if target.quiz_id:
        return url_for("console.courses_quizzes.show", quiz_id=target.quiz_id, class_id=room.id)
    if target.skill_id:
        return url_for("console.classes_standing.skill", class_id=room.id, skill_id=target.skill_id)
    return url_for("console.classes_standing.heat", class_id=room.id)


def _student_page(db: Db, launch: Launch, student_id: str) -> str:
    _, target = launches.open_activity(db, launch)
    if target.quiz_id and not is_set_for_student(db, student_id, target.quiz_id):
        return url_for(".not_set", course=target.course_id)
    if target.quiz_id:
        return url_for("console.quizzes.take", quiz_id=target.quiz_id)
    if target.skill_id:
        return url_for("console.progress.skill", skill_id=target.skill_id)
    return url_for("console.study.index", course=target.course_id)


@area.page("GET /lti/waiting", PUBLIC)
def waiting() -> str:
    return render_template("console/lms/waiting.html")


@area.page("GET /lti/not-set", STUDENTS)
def not_set(call: Call) -> Response:
    """For an activity whose quiz is a draft, is retired or is only for other classes."""
    flash(gettext("That quiz is not set for your class at present. Ask your teacher."), "warn")
    return go(url_for("console.quizzes.index", course=request.args.get("course")))
