"""Serves Open edX's LTI component without the rest of Open edX, in its own virtual environment.

Everything that speaks LTI is the package's: the block, its views, models, keys and tokens. This
file stands in for what is around it: the course, its people, and the store of grades.

Arguments: the port, quizloop's addresses as JSON, and a folder for the database.
"""

import json
import sys
import uuid
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import django
from django.conf import settings
from django.core.management import call_command
from django.http import HttpResponse, JsonResponse
from django.urls import include, path
from django.utils.html import format_html
from opaque_keys.edx.keys import UsageKey
from xblock.fields import ScopeIds
from xblock.reference.user_service import XBlockUser
from xblock.runtime import DictKeyValueStore, KvsFieldData, NullI18nService

PORT, TOOL, FOLDER = sys.argv[1], json.loads(sys.argv[2]), Path(sys.argv[3])
LOCATION = UsageKey.from_string("block-v1:School+Maths+2027+type@lti_consumer+block@quiz")
PEOPLE = {"Thu": "instructor", "An": "student", "Binh": "student", "Chi": "student"}
BLOCK_SETTINGS = {
    "display_name": "quizloop",
    "lti_version": "lti_1p3",
    "lti_1p3_launch_url": TOOL["launch_url"],
    "lti_1p3_oidc_url": TOOL["login_url"],
    "lti_1p3_tool_key_mode": "keyset_url",
    "lti_1p3_tool_keyset_url": TOOL["jwks_url"],
    "lti_1p3_enable_nrps": True,
    "lti_advantage_deep_linking_enabled": True,
    "lti_advantage_deep_linking_launch_url": TOOL["launch_url"],
    "lti_advantage_ags_mode": "declarative",
    "ask_to_send_full_name": True,
    "has_score": True,
    "weight": 10,
}

# What the block has published to the course's gradebook, by the student's name.
grades = {}
urlpatterns = []


class Runtime:
    """The block's runtime, and the services that it asks for, for one person."""

    def __init__(self, user):
        self.user = user

    def service(self, block, name):
        if name == "field-data":
            return block.field_data
        return {"user": self, "rebind_user": self, "i18n": NullI18nService()}.get(name)

    def get_current_user(self):
        user = XBlockUser(full_name=self.user.username, emails=[])
        known = {"is_authenticated": True, "user_id": self.user.id}
        known["user_role"] = PEOPLE[self.user.username]
        user.opt_attrs = {f"edx-platform.{name}": value for name, value in known.items()}
        return user

    def get_external_user_id(self, kind):
        return external_id(self.user)

    def rebind_noauth_module_to_user(self, block, user):
        self.user = user

    def publish(self, block, event, grade):
        grades[self.user.username] = grade["value"]


def load_block(location, user=None):
    from lti_consumer.lti_xblock import LtiConsumerXBlock

    scope = ScopeIds(user and user.id, "lti_consumer", location, location)
    block = LtiConsumerXBlock(Runtime(user), scope_ids=scope)
    block.field_data, block.due, block.graceperiod = KvsFieldData(DictKeyValueStore()), None, None
    for name, value in BLOCK_SETTINGS.items():
        setattr(block, name, value)
    return block


@cache
def users():
    from django.contrib.auth.models import User

    return {name: User.objects.create(username=name) for name in PEOPLE}


def external_id(user):
    return str(uuid.uuid5(uuid.NAMESPACE_OID, user.username))


def course_members(course_key):
    return {
        user.id: {"id": user.id, "name": name, "roles": [PEOPLE[name]]}
        for name, user in users().items()
    }


def stand_in_for_open_edx():
    """`compat` is the package's one way into Open edX."""
    from django.db.models import QuerySet

    course = SimpleNamespace(display_name_with_default="Maths", display_org_with_default="School")
    by_external_id = {external_id(user): user for user in users().values()}
    patch.multiple(
        "lti_consumer.plugin.compat",
        load_enough_xblock=load_block,
        load_block_as_user=load_block,
        get_course_by_id=lambda key: course,
        get_course_members=course_members,
        get_user_from_external_user_id=by_external_id.__getitem__,
        batch_get_or_create_externalids=lambda users: {
            user.id: SimpleNamespace(external_user_id=external_id(user)) for user in users
        },
        user_has_studio_write_access=lambda user, key: PEOPLE.get(user.username) == "instructor",
    ).start()
    # The roster prefetches each user's profile, which is a table of Open edX.
    patch.object(QuerySet, "prefetch_related", lambda rows, *names: rows).start()


def signed_in(request, name):
    from django.contrib.auth import login

    login(request, users()[name])
    return load_block(LOCATION, request.user)


def studio(request, name):
    """What Studio shows a teacher: the values to register, and the link to deep linking."""
    from lti_consumer.api import get_lti_1p3_launch_info

    shown = get_lti_1p3_launch_info(signed_in(request, name).get_lti_1p3_launch_data())
    return JsonResponse(shown)


def unit(request, name):
    """A page of the course, with the component in a frame."""
    from lti_consumer.api import get_lti_1p3_content_url

    url = get_lti_1p3_content_url(signed_in(request, name).get_lti_1p3_launch_data())
    frame = '<iframe src="{}" style="width: 100%; height: 95vh"></iframe>'
    return HttpResponse(format_html(frame, url))


def configure():
    apps = ["django.contrib.auth", "django.contrib.contenttypes", "django.contrib.sessions"]
    settings.configure(
        SECRET_KEY=uuid.uuid4().hex,
        ALLOWED_HOSTS=["localhost"],
        ROOT_URLCONF=__name__,
        INSTALLED_APPS=[*apps, "config_models", "lti_consumer"],
        MIDDLEWARE=[
            "edx_django_utils.cache.middleware.RequestCacheMiddleware",
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
        ],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": FOLDER / "edx.db"}},
        MIGRATION_MODULES={"lti_consumer": None},
        DEFAULT_AUTO_FIELD="django.db.models.AutoField",
        TEMPLATES=[
            {"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}
        ],
        LOGGING_CONFIG=None,
        # Deep linking returns by a POST from the tool's site.
        SESSION_COOKIE_SAMESITE="None",
        SESSION_COOKIE_SECURE=True,
        LMS_ROOT_URL=f"http://localhost:{PORT}",
        PLATFORM_NAME="Open edX",
        USAGE_ID_PATTERN=r"(?P<usage_id>[^/]+)",
    )
    django.setup()


def main():
    configure()
    from lti_consumer.models import CourseAllowPIISharingInLTIFlag

    call_command("migrate", run_syncdb=True, skip_checks=True, verbosity=0)
    CourseAllowPIISharingInLTIFlag.objects.create(course_id=LOCATION.course_key, enabled=True)
    stand_in_for_open_edx()
    urlpatterns.extend([
        path("api/", include("lti_consumer.plugin.urls")),
        path("studio/<name>", studio),
        path("unit/<name>", unit),
        path("grades", lambda request: JsonResponse(grades)),
        path("favicon.ico", lambda request: HttpResponse(status=204)),
    ])  # fmt: skip
    call_command("runserver", f"127.0.0.1:{PORT}", use_reloader=False, skip_checks=True)


if __name__ == "__main__":
    main()
