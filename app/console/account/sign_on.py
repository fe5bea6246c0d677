"""Signing in through the school's identity provider."""

from dataclasses import asdict

from flask import Response, render_template, request, session, url_for

from app.base.web.api import runtime
from app.console.account import credentials
from app.console.account.login import ASK_WHO, TRIED_SCHOOL, start_session
from app.console.forms.tickets import current_owner
from app.console.pages import PUBLIC, Area, go
from app.core.clock import now
from app.core.errors import Invalid, NotFound, RequestError
from app.core.runtime import EVERY_ORGANIZATION
from app.features.sign_on import accounts, flow, service
from app.features.sign_on.models import Provider
from app.features.sign_on.routes import redirect_uri

area = Area("sign_on")

# Keys in the session.
WANTED_PAGE = "after_sign_on"
UNCONFIRMED = "unconfirmed_sign_on"


@area.page("GET /login/sign-on/<school>", PUBLIC)
def begin(school: str) -> Response:
    """A link leads here, because the content security policy keeps a form on this site."""
    provider, browser = _provider(school), current_owner().id
    session[WANTED_PAGE] = request.args.get("next", "")[:2000]
    afresh = ASK_WHO in session
    return go(flow.begin(runtime(), provider, browser, redirect_uri(school), afresh=afresh))


@area.page("GET /login/sign-on/<school>/callback", PUBLIC)
def finish(school: str) -> Response:
    provider, browser = _provider(school), current_owner().id
    try:
        identity = flow.finish(runtime(), provider, browser, redirect_uri(school), request.args)
        user = accounts.user_of(runtime(), provider, identity)
    except RequestError:
        session[ASK_WHO] = True  # Or the provider would send the same account again.
        session[TRIED_SCHOOL] = school
        raise
    if isinstance(user, accounts.Match):
        until = now() + flow.TIME_TO_SIGN_IN
        session[UNCONFIRMED] = {"school": school, "until": until, "match": asdict(user)}
        session[ASK_WHO] = True
        return go(url_for(".ask_for_password", school=school))
    with runtime().writing(school) as db:
        return start_session(db, user, session.get(WANTED_PAGE))


@area.page("GET /login/sign-on/<school>/password", PUBLIC)
def ask_for_password(school: str) -> str:
    account = _unconfirmed(school).email
    return render_template("console/account/confirm_sign_on.html", account=account)


@area.page("POST /login/sign-on/<school>/password", PUBLIC, form=ask_for_password)
def confirm(school: str) -> Response:
    match = _unconfirmed(school)
    given = credentials.Credentials(
        login=match.user_id,
        password=request.form.get("password", ""),
        school=school,
        usual_school=school,
        address=request.remote_addr or "",
    )
    user = credentials.identify(given)
    if user.id != match.user_id:  # A login also fits an id in other letter case, and an address.
        raise Invalid(credentials.NO_MATCH)
    with runtime().writing(school) as db:
        accounts.confirm(db, match)
        return start_session(db, user, session.get(WANTED_PAGE))


def _unconfirmed(school: str) -> accounts.Match:
    kept = session.get(UNCONFIRMED)
    if not kept or kept["school"] != school or kept["until"] < now():
        raise flow.NotPending(flow.NOT_PENDING)
    return accounts.Match(**kept["match"])


def _provider(school: str) -> Provider:
    with runtime().reading(EVERY_ORGANIZATION) as db:
        if provider := service.enabled_provider(db, school):
            return provider
    raise NotFound("organisation", school)
