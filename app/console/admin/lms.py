"""For an admin: the platforms that may launch quizloop, and the keys that sign for it."""

from contextlib import suppress
from typing import Any

from flask import Response, render_template, request, url_for
from flask_babel import gettext

from app.base.identity.actor import ADMINS
from app.base.web.api import Call
from app.console.inputs import asked_for, ticked, typed
from app.console.pages import Area, go
from app.core.errors import NotFound
from app.core.fields import load
from app.features.lti import keys, matching, platforms, registration, schemas
from app.features.lti.routes import get_lms_tool

area = Area("users_lms")

TEXTS = ("name", "issuer", "client_id", "authorization_url", "token_url", "jwks_url")


@area.page("GET /admin/lms", ADMINS)
def index(call: Call) -> str:
    page = platforms.list_platforms(call.db, asked_for())
    return render_template("console/admin/lms.html", page=page, tool=get_lms_tool(call))


@area.page("POST /admin/lms/invitation", ADMINS)
def invite(call: Call) -> str:
    issued = registration.invite(call.db, request.url_root)
    return render_template("console/admin/lms_invitation.html", issued=issued)


@area.page("POST /admin/lms/keys", ADMINS)
def rotate(call: Call) -> Response:
    asked = load(schemas.LmsKeyRotationSchema(), typed("overlap_seconds"))
    keys.rotate(call.db, asked["overlap_seconds"])
    return go(url_for(".index"), gettext("A new key signs from now on."))


@area.page("GET /admin/new-lms", ADMINS)
def new(call: Call) -> str:
    return render_template("console/admin/lms_platform.html", platform=None)


@area.page("POST /admin/new-lms", ADMINS, form=new)
def create(call: Call) -> Response:
    platforms.create_platform(call.db, load(schemas.NewPlatformSchema(), _typed_platform()))
    return go(url_for(".index"), gettext("The LMS is registered."))


@area.page("GET /admin/lms/<platform_id>", ADMINS)
def show(call: Call, platform_id: str) -> str:
    platform = platforms.get_platform(call.db, platform_id)
    return render_template("console/admin/lms_platform.html", platform=platform)


@area.page("POST /admin/lms/<platform_id>", ADMINS, form=show)
def change(call: Call, platform_id: str) -> Response:
    changes = load(schemas.PlatformChangeSchema(), _typed_platform())
    platforms.change_platform(call.db, platform_id, changes)
    return go(url_for(".index"), gettext("The changes are saved."))


@area.page("POST /admin/lms/<platform_id>/remove", ADMINS)
def remove(call: Call, platform_id: str) -> Response:
    with suppress(NotFound):  # A colleague has removed it already.
        platforms.delete_platform(call.db, platform_id)
    return go(url_for(".index"), gettext("The LMS is removed."))


@area.page("POST /admin/users/<user_id>/lms/move", ADMINS)
def move_links(call: Call, user_id: str) -> Response:
    owner_id = typed("owner").get("owner", "")
    matching.move_links(call.db, user_id, owner_id)
    moved = gettext("The LMS opens this account from now on.")
    return go(url_for("console.users.show", user_id=owner_id), moved)


@area.page("POST /admin/users/<user_id>/lms/<link_id>/unlink", ADMINS)
def unlink(call: Call, user_id: str, link_id: str) -> Response:
    matching.unlink_user(call.db, link_id)
    return go(url_for("console.users.show", user_id=user_id), gettext("The account is unlinked."))


def _typed_platform() -> dict[str, Any]:
    lists = typed("deployment_ids", "frame_origins")
    return {
        "token_audience": None,
        "frame_origins": [],
        **typed(*TEXTS, "token_audience"),
        **{name: text.split() for name, text in lists.items()},
        **ticked("offers_school_courses", "trusts_id_numbers", "enabled"),
    }
