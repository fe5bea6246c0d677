"""What everyone who is signed in has: a home, an account and their courses' images."""

from flask import Response, render_template, request, url_for
from flask_babel import gettext

from app.console import sessions
from app.console.account.throttle import counted_try
from app.console.navigation import MENUS
from app.console.pages import Area, go
from app.core.errors import Invalid
from app.core.fields import load
from app.curriculum.images import need_image
from app.curriculum.routes import image_response
from app.identity.actor import EVERYONE
from app.identity.models import Organization
from app.identity.passwords import is_password
from app.identity.schemas import UserChangeSchema
from app.identity.service import get_user, save_users
from app.web.api import Call, runtime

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
    """It ends every other session."""
    actor, current = call.actor, request.form.get("current", "")
    change = load(UserChangeSchema(), {"password": request.form.get("password", "")})
    with runtime().reading(actor.organization_id) as db:
        stored = get_user(db, actor.id).password_hash
    with counted_try(runtime(), actor.id, current, request.remote_addr or ""):
        if not is_password(stored, current):
            problem = gettext("That is not your current password.")
            raise Invalid(problem, {"current": [problem]})
    save_users(call.db, [{"id": actor.id, **change}])
    sessions.sign_in(call.db, actor.id)
    return go(url_for(".show"), gettext("Your password is changed."))


@area.page("GET /courses/<course_id>/images/<name>", EVERYONE)
def image(call: Call, course_id: str, name: str) -> Response:
    return image_response(need_image(call.db, call.actor, course_id, name))
