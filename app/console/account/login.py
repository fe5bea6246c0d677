"""Signing in, with a password or a one-time link."""

import re

from flask import Response, render_template, request, url_for
from flask_babel import gettext

from app.console import sessions
from app.console.account import credentials
from app.console.account.throttle import counted_try
from app.console.language import A_YEAR
from app.console.pages import PUBLIC, Area, go
from app.core.errors import Refusal
from app.core.fields import load
from app.core.session import EVERY_ORGANIZATION
from app.identity import tokens
from app.identity.actor import EVERYONE, Actor
from app.identity.schemas import UserChangeSchema
from app.identity.service import save_users
from app.web.api import Call, runtime

area = Area("login")

# Browsers read `//host` and `/\host` as another site, and drop tabs and line breaks first.
OWN_PAGE = re.compile(r"/(?![/\\])[^\x00-\x20]*")


class DeadLink(Refusal):
    status = 410

    def __init__(self) -> None:
        super().__init__(
            gettext("This link has been used or has expired. Sign in, or ask for a new link.")
        )


@area.page("GET /login", PUBLIC)
def form() -> str:
    with runtime().reading(EVERY_ORGANIZATION) as db:
        is_shared = credentials.count_schools(db) > 1
    return render_template("console/account/login.html", is_shared=is_shared)


@area.page("POST /login", PUBLIC, form=form)
def sign_in() -> Response:
    login, school = (request.form.get(name, "").strip() for name in ("login", "school"))
    password, usual_school = request.form.get("password", ""), request.cookies.get("school", "")
    with (
        counted_try(runtime(), login, password, request.remote_addr or ""),
        runtime().reading(EVERY_ORGANIZATION) as db,
    ):
        user = credentials.identify(db, login, password, school, re.sub(r"\W", "", usual_school))
    with runtime().writing(user.organization_id) as db:
        sessions.sign_in(db, user.id)
    return _welcome(user.organization_id)


@area.page("GET /login/link/<secret>", PUBLIC)
def link(secret: str) -> str:
    """Spends nothing: chat apps and mail scanners open every link that they see."""
    return render_template("console/account/link.html", invited=_invited(secret))


@area.page("POST /login/link/<secret>", PUBLIC, form=link)
def accept_link(secret: str) -> Response:
    invited = _invited(secret)
    change = load(UserChangeSchema(), {"password": request.form.get("password", "")})
    with runtime().writing(invited.organization_id) as db:
        if not tokens.spend(db, secret):
            raise DeadLink
        save_users(db, [{"id": invited.id, **change}])
        sessions.sign_in(db, invited.id)
    return _welcome(invited.organization_id)


@area.page("POST /logout", EVERYONE)
def sign_out(call: Call) -> Response:
    sessions.sign_out(call.db)
    return go(url_for(".form"))


def _invited(secret: str) -> Actor:
    if invited := sessions.holder(secret, tokens.Purpose.LOGIN_LINK):
        return invited
    raise DeadLink


def _welcome(organization_id: str) -> Response:
    wanted = request.args.get("next", "")
    response = go(wanted if OWN_PAGE.fullmatch(wanted) else url_for("console.account.home"))
    response.set_cookie(
        "school", organization_id, A_YEAR, secure=request.is_secure, httponly=True, samesite="Lax"
    )
    return response
