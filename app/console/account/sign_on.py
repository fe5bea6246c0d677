"""Signing in through the school's identity provider."""

from flask import Response, request, session

from app.base.web.api import runtime
from app.console.account.login import ASK_WHO, TRIED_SCHOOL, start_session
from app.console.forms.tickets import current_owner
from app.console.pages import PUBLIC, Area, go
from app.core.errors import NotFound, RequestError
from app.core.runtime import EVERY_ORGANIZATION
from app.features.sign_on import accounts, flow, service
from app.features.sign_on.models import Provider
from app.features.sign_on.routes import redirect_uri

area = Area("sign_on")

WANTED_PAGE = "after_sign_on"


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
    with runtime().writing(school) as db:
        return start_session(db, user, session.get(WANTED_PAGE))


def _provider(school: str) -> Provider:
    with runtime().reading(EVERY_ORGANIZATION) as db:
        if provider := service.enabled_provider(db, school):
            return provider
    raise NotFound("organisation", school)
