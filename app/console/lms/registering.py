"""The page that an LMS opens for dynamic registration."""

from flask import render_template, request

from app.base.web.api import runtime
from app.console import frames
from app.console.pages import PUBLIC, Area
from app.features.lti import registration
from app.features.lti.addresses import origin_of
from app.features.lti.documents import Document
from app.features.lti.routes import tool_addresses

area = Area("lms_registering")


@area.page("GET /lti/register/<secret>", PUBLIC)
def register(secret: str) -> str:
    """The admin's invitation lets the LMS frame this page before it is registered."""
    invitation, platform = registration.need_invitation(runtime(), secret), None
    if origin := origin_of(request.args.get("openid_configuration", "")):
        frames.allow([origin])
        asked = Document(request.args.to_dict())
        platform = registration.register(runtime(), invitation, asked, tool_addresses())
    return render_template("console/lms/registered.html", platform=platform)
