"""What everyone who is signed in has: a home, an account and their courses' images."""

from flask import Response, render_template, request, url_for
from flask_babel import gettext

from app.base.identity.actor import EVERYONE
from app.base.identity.models import Organization
from app.base.identity.passwords import is_password
from app.base.identity.schemas import UserChangeSchema
from app.base.web.api import Call, runtime
from app.console import language, sessions
from app.console.account import devices
from app.console.account.throttle import counted_try
from app.console.inputs import typed
from app.console.navigation import MENUS
from app.console.pages import Area, go
from app.core.errors import Invalid
from app.core.fields import load
from app.features.course_files.image_access import need_image
from app.features.course_files.routes import image_response
from app.features.users.service import change_user, get_user, save_users
from engines.messages import Message

area = Area("account")


@area.page("GET /", EVERYONE)
def home(call: Call) -> Response:
    return go(url_for(MENUS[call.actor.role][0].endpoint))


@area.page("GET /account", EVERYONE)
def show(call: Call) -> str:
    return render_template(
        "console/account/account.html",
        user=get_user(call.db, call.actor.id),
        school=call.db.get(Organization, call.actor.organization_id),
    )


@area.page("POST /account", EVERYONE, form=show)
def change_password(call: Call) -> Response:
    """Changing the password ends the user's other sessions."""
    actor, current = call.actor, request.form.get("current", "")
    change = load(UserChangeSchema(), {"password": request.form.get("password", "")})
    with runtime().reading(actor.organization_id) as db:
        stored = get_user(db, actor.id).password_hash
    counter = f"account/{actor.organization_id}/{actor.id}"
    with counted_try(runtime(), counter, current, request.remote_addr or ""):
        if not is_password(stored, current):
            problem = Message("password_not_current", "That is not your current password.")
            raise Invalid(problem, {"current": [problem]})
    save_users(call.db, [{"id": actor.id, **change}])
    sessions.renew(call.db, actor.id)
    response = go(url_for(".show"), gettext("Your password is changed."))
    devices.remember(response, get_user(call.db, actor.id))
    return response


@area.page("POST /account/language", EVERYONE, form=show)
def change_language(call: Call) -> Response:
    change = load(UserChangeSchema(), {"locale": None, **typed("locale")})
    user = change_user(call.db, call.actor.id, change)
    with language.of_account(user.locale):
        response = go(url_for(".show"), gettext("Saved."))
    language.forget_choice(response)
    return response


@area.page("GET /courses/<course_id>/images/<name>", EVERYONE)
def image(call: Call, course_id: str, name: str) -> Response:
    return image_response(need_image(call.db, call.actor, course_id, name))
