"""Signing in, with a password or a one-time link."""

import re

from flask import Response, render_template, request, session, url_for

from app.base.identity import tokens
from app.base.identity.actor import Actor
from app.base.identity.models import User
from app.base.identity.schemas import OWN_PAGE, UserChangeSchema
from app.base.web.api import runtime
from app.console import frames, sessions
from app.console.account import credentials, devices
from app.console.forms import unsent
from app.console.pages import PUBLIC, Area, go
from app.core.errors import Invalid, RequestError
from app.core.fields import load
from app.core.runtime import EVERY_ORGANIZATION, Db
from app.features.sign_on.service import enabled_provider
from app.features.users.service import get_user, save_users
from engines.messages import Message

area = Area("login")

# Set in the cookie when the provider's own session may be that of the computer's last user.
ASK_WHO = "ask_who"
# Set in the cookie, so that someone whom the provider's sign-in failed is offered it again.
TRIED_SCHOOL = "tried_school"
LINK_EXPIRED = Message(
    "login_link_dead", "This link has been used or has expired. Sign in, or ask for a new link."
)


class ExpiredLinkError(RequestError):
    status = 410

    def __init__(self) -> None:
        super().__init__(LINK_EXPIRED)


@area.page("GET /login", PUBLIC)
def form() -> str:
    """A shared server lists no schools. It offers the provider of the named or the usual one."""
    if frames.is_partitioned():
        return render_template("console/lms/signed_out.html")
    school = request.args.get("school_code", "").strip()
    with runtime().reading(EVERY_ORGANIZATION) as db:
        is_shared = credentials.count_schools(db) > 1
        provider = any_provider = enabled_provider(db)
        if any_provider and is_shared:
            provider = enabled_provider(db, school or session.get(TRIED_SCHOOL) or _usual_school())
    return render_template(
        "console/account/login.html",
        is_shared=is_shared,
        came_from_lms=bool(frames.allowed_origins()),
        school=school,
        provider=provider,
        offers_sign_out=ASK_WHO in session,
        asks_for_school=is_shared and any_provider,
    )


@area.page("POST /login", PUBLIC, form=form)
def sign_in() -> Response:
    given = credentials.Credentials(
        login=request.form.get("login", "").strip(),
        password=request.form.get("password", ""),
        school=request.form.get("school", "").strip(),
        usual_school=_usual_school(),
        address=request.remote_addr or "",
    )
    user = credentials.identify(given)
    with runtime().writing(user.organization_id) as db:
        return start_session(db, user)


@area.page("GET /login/link/<secret>", PUBLIC)
def link(secret: str) -> str:
    """Opening a link does not use it up, because chat apps and mail scanners open every link."""
    return render_template("console/account/link.html", invited=_invited(secret))


@area.page("POST /login/link/<secret>", PUBLIC, form=link)
def accept_link(secret: str) -> Response:
    try:
        return _choose_password(secret)
    except ExpiredLinkError as expired:
        if "login" not in request.form:
            raise
        # After a double click, the first click has used the link and saved this same password.
        try:
            return sign_in()
        except Invalid:
            raise expired from None


@area.page("GET /login/enter/<secret>", PUBLIC)
def enter(secret: str) -> Response:
    """A console link. An app sends the browser straight here, so opening it uses it up."""
    if not (holder := sessions.holder(secret, tokens.Purpose.CONSOLE_LINK)):
        raise ExpiredLinkError
    if request.method == "HEAD":
        return Response()
    with runtime().writing(holder.organization_id) as db:
        if not tokens.consume(db, secret):
            raise ExpiredLinkError
        return start_session(db, get_user(db, holder.id))


@area.page("POST /logout", PUBLIC, any_owner=True)
def sign_out() -> Response:
    """Works from any tab, however old, so that nobody stays signed in at a shared computer."""
    sessions.sign_out()
    session[ASK_WHO] = True
    return go(url_for(".form"))


def start_session(db: Db, user: User, page: str | None = None) -> Response:
    """Start a session. If the last one ended while a form was being filled in, go to that form."""
    sessions.sign_in(db, user.id)
    wanted = unsent.waiting_page(db, user.id) or page or request.args.get("next", "")
    response = go(wanted if OWN_PAGE.fullmatch(wanted) else url_for("console.account.home"))
    devices.set_cookie(response, "school", user.organization_id)
    devices.remember(response, user)
    return response


def _choose_password(secret: str) -> Response:
    invited = _invited(secret)
    change = load(UserChangeSchema(), {"password": request.form.get("password", "")})
    with runtime().writing(invited.organization_id) as db:
        if not tokens.consume(db, secret):
            raise ExpiredLinkError
        save_users(db, [{"id": invited.id, **change}])
        return start_session(db, get_user(db, invited.id))


def _usual_school() -> str:
    return re.sub(r"\W", "", request.cookies.get("school", ""))


def _invited(secret: str) -> Actor:
    if invited := sessions.holder(secret, tokens.Purpose.LOGIN_LINK):
        return invited
    raise ExpiredLinkError
