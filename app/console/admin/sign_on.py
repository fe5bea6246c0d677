"""For an admin: the school's identity provider."""

from flask import Response, render_template, url_for
from flask_babel import gettext

from app.base.identity.actor import ADMINS
from app.base.web.api import Call
from app.console.inputs import ticked, typed
from app.console.pages import Area, go
from app.core.fields import load
from app.features.sign_on import accounts, service
from app.features.sign_on.routes import get_sign_on
from app.features.sign_on.schemas import ProviderChangeSchema

area = Area("users_sign_on")


@area.page("GET /admin/sign-on", ADMINS)
def show(call: Call) -> str:
    return render_template("console/admin/sign_on.html", **get_sign_on(call))


@area.page("POST /admin/sign-on", ADMINS, form=show)
def save(call: Call) -> Response:
    domains = typed("hosted_domains").get("hosted_domains", "").replace(",", " ").split()
    texts = typed("name", "issuer", "client_id", "client_secret", "match_by")
    given = {**texts, **ticked("enabled"), "hosted_domains": domains}
    service.save_provider(call.db, load(ProviderChangeSchema(), given))
    return go(url_for(".show"), gettext("The changes are saved."))


@area.page("POST /admin/sign-on/remove", ADMINS)
def remove(call: Call) -> Response:
    service.remove_provider(call.db)
    return go(url_for(".show"), gettext("The provider is removed."))


@area.page("POST /admin/users/<user_id>/unlink", ADMINS)
def unlink(call: Call, user_id: str) -> Response:
    accounts.unlink(call.db, user_id)
    return go(url_for("console.users.show", user_id=user_id), gettext("The account is unlinked."))
