"""For an admin: users, their sign-in links and their API tokens."""

from flask import Response, render_template, request, url_for
from flask_babel import gettext

from app.base.identity import schemas, tokens
from app.base.identity.actor import ADMINS
from app.base.identity.directory import search_users
from app.base.identity.models import User
from app.base.identity.tokens import Purpose
from app.base.web.api import Call
from app.console.inputs import asked_for, typed
from app.console.pages import Area, go
from app.console.settings import ConsoleSettings
from app.core.errors import Conflict
from app.core.fields import load
from app.features.lti.matching import list_user_links
from app.features.sign_on.accounts import list_linked
from app.features.users import service
from engines.messages import Message

area = Area("users")

OPTIONAL = ("email", "external_id", "locale")


@area.page("GET /admin/users", ADMINS)
def index(call: Call) -> str:
    query, text = asked_for(schemas.UserQuery, limit=50), request.args.get("q", "").strip()[:200]
    return render_template("console/admin/users.html", page=search_users(call.db, text, query))


@area.page("GET /admin/new-user", ADMINS)
def new(call: Call) -> str:
    return render_template("console/admin/new_user.html")


@area.page("POST /admin/new-user", ADMINS, form=new)
def create(call: Call) -> Response:
    user = load(schemas.UserSchema(), typed("id", "name", "role", *OPTIONAL))
    if call.db.find(User, user["id"]):
        problem = Message("user_id_taken", "Someone already has this ID.")
        raise Conflict(problem, {"id": [problem]})
    service.save_users(call.db, [user])
    message = gettext("Added. Now make them a sign-in link.")
    return go(url_for(".show", user_id=user["id"]), message)


@area.page("GET /admin/users/<user_id>", ADMINS)
def show(call: Call, user_id: str) -> str:
    query = {"user_id": user_id, "cursor": request.args.get("cursor")}
    user = service.get_user(call.db, user_id)
    return render_template(
        "console/admin/user.html",
        user=user,
        same_email=service.others_with_email(call.db, user),
        links=tokens.unused_links(call.db, user_id),
        linked_accounts=list_linked(call.db, {"user_id": user_id}).items,
        lms_links=list_user_links(call.db, {"user_id": user_id}).items,
        tokens=tokens.list_tokens(call.db, query),
    )


@area.page("POST /admin/users/<user_id>", ADMINS, form=show)
def change(call: Call, user_id: str) -> Response:
    given = dict.fromkeys(["name", *OPTIONAL]) | typed("name", "role", *OPTIONAL)
    service.change_user(call.db, user_id, load(schemas.UserChangeSchema(), given))
    return go(url_for(".show", user_id=user_id), gettext("The changes are saved."))


@area.page("POST /admin/users/<user_id>/retired", ADMINS, form=show)
def retire(call: Call, user_id: str) -> Response:
    service.change_user(call.db, user_id, load(schemas.UserChangeSchema(), typed("retired")))
    return go(url_for(".show", user_id=user_id), gettext("The changes are saved."))


@area.page("POST /admin/users/<user_id>/link", ADMINS, form=show)
def issue_link(call: Call, user_id: str) -> str:
    """Issue a link and revoke earlier ones, which may have gone to the wrong person."""
    user = service.get_user(call.db, user_id)
    tokens.revoke_all(call.db, [user_id], Purpose.LOGIN_LINK)
    seconds = call.db.settings.of(ConsoleSettings).reset_link_seconds
    [issued] = tokens.issue(call.db, [user_id], seconds, Purpose.LOGIN_LINK)
    link = url_for("console.login.link", secret=issued.token, _external=True)
    return render_template("console/admin/secret.html", user=user, issued=issued, link=link)


@area.page("POST /admin/users/<user_id>/links/<token_id>/revoke", ADMINS)
def revoke_link(call: Call, user_id: str, token_id: str) -> Response:
    tokens.revoke(call.db, token_id)
    return go(url_for(".show", user_id=user_id), gettext("The sign-in link is revoked."))


@area.page("POST /admin/users/<user_id>/tokens", ADMINS, form=show)
def issue_token(call: Call, user_id: str) -> str:
    user = service.get_user(call.db, user_id)
    wanted = load(schemas.TokenRequestSchema(), {"user_ids": [user_id], **typed("expires_in")})
    [issued] = tokens.issue(
        call.db, [user_id], wanted.get("expires_in"), read_only="read_only" in request.form
    )
    return render_template("console/admin/secret.html", user=user, issued=issued)


@area.page("POST /admin/users/<user_id>/tokens/<token_id>/revoke", ADMINS)
def revoke_token(call: Call, user_id: str, token_id: str) -> Response:
    tokens.revoke(call.db, token_id)
    return go(url_for(".show", user_id=user_id), gettext("The token is revoked."))
