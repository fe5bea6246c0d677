from typing import Any

from marshmallow import Schema, ValidationError, fields, validate, validates_schema

from app.base.identity.actor import Role
from app.base.outgoing.addresses import NOT_HTTP
from app.core.fields import BaseSchema, Id, Many, Text, Time, count, one_of
from app.core.paging import PageQuery
from app.features.lti.addresses import origin_of
from app.features.lti.documents import LONGEST_ID
from engines.messages import Message

A_DAY = 24 * 3600
# They are kept in the session's cookie.
MOST_FRAME_ORIGINS = 10
MOST_MATCHES = 5000

CLASS_OR_COURSE = Message("lti_class_or_course", "Choose either a class or a course.")


def _web_address(url: str) -> None:
    if not origin_of(url):
        raise ValidationError(NOT_HTTP)


def _url(longest: int = 2000, **options: Any) -> Text:
    return Text(longest, validate=_web_address, **options)


def _lms_id(**options: Any) -> Text:
    return Text(LONGEST_ID, min_length=1, **options)


def _about(description: str) -> dict[str, Any]:
    return {"metadata": {"description": description}}


def _platform_fields(required: bool) -> dict[str, Any]:
    return {
        "name": Text(min_length=1, required=required),
        "issuer": Text(500, min_length=1, required=required),
        "client_id": _lms_id(required=required),
        "deployment_ids": Many(_lms_id(), 1000, validate=validate.Length(min=1), required=required),
        "authorization_url": _url(required=required),
        "token_url": _url(required=required),
        "jwks_url": _url(required=required),
        "token_audience": Text(
            2000, allow_none=True, **_about("The audience for an access token, if not `token_url`.")
        ),
        "frame_origins": Many(
            _url(200, **_about("A site that may frame the console, besides the issuer's.")),
            MOST_FRAME_ORIGINS,
        ),
        "offers_school_courses": fields.Boolean(
            **_about("Whether its teachers may use the courses that admins made.")
        ),
        "trusts_id_numbers": fields.Boolean(
            **_about("Whether an ID number finds the user with that id or external id.")
        ),
        "enabled": fields.Boolean(),
    }


NewPlatformSchema = BaseSchema.from_dict(_platform_fields(True), name="NewLmsPlatformSchema")
PlatformChangeSchema = BaseSchema.from_dict(_platform_fields(False), name="LmsPlatformChangeSchema")
PlatformSchema = Schema.from_dict(
    {
        "id": fields.String(required=True),
        **_platform_fields(True),
        # Empty until the first launch, if a dynamic registration named none.
        "deployment_ids": fields.List(fields.String(), required=True),
        "created_at": Time(required=True),
    },
    name="LmsPlatformSchema",
)


class LmsKeySchema(Schema):
    id = fields.String(required=True)
    public_pem = fields.String(required=True)
    created_at = Time(required=True)
    expires_at = Time(required=True, allow_none=True, **_about("Null for the key that signs."))


class LmsToolSchema(Schema):
    login_url = fields.String(required=True)
    launch_url = fields.String(required=True, **_about("Also for redirects and deep linking."))
    jwks_url = fields.String(required=True)
    keys = fields.List(fields.Nested(LmsKeySchema), required=True, attribute="signing_keys")


class LmsKeyRotationSchema(BaseSchema):
    overlap_seconds = count(
        0, 7 * A_DAY, load_default=A_DAY, **_about("How long older keys stay published.")
    )


class LmsInvitationSchema(Schema):
    url = fields.String(required=True, **_about("Paste it into the LMS. It works once."))
    expires_at = Time(required=True)


class LmsContextQuery(PageQuery):
    class_id = Id()


class LmsContextSchema(Schema):
    id = fields.String(required=True)
    issuer = fields.String(required=True)
    deployment_id = fields.String(required=True)
    lms_id = fields.String(required=True)
    title = fields.String(required=True)
    class_id = fields.String(required=True, allow_none=True)
    roster_read_at = Time(required=True, allow_none=True)
    roster_error = fields.String(required=True, allow_none=True)


class LmsClassChoiceSchema(BaseSchema):
    class_id = Id(**_about("A class that exists."))
    course_id = Id(**_about("The course of a new class."))

    @validates_schema
    def _has_one(self, data: dict[str, Any], **_: Any) -> None:
        if len(data) != 1:
            raise ValidationError(CLASS_OR_COURSE)


class LmsCandidateSchema(Schema):
    id = fields.String(required=True)
    name = fields.String(required=True)


class LmsMatchSchema(Schema):
    subject = fields.String(required=True, **_about("The LMS's id for the person."))
    name = fields.String(required=True, allow_none=True)
    id_number = fields.String(required=True, allow_none=True)
    students = fields.List(fields.Nested(LmsCandidateSchema), required=True)


class LmsDecisionSchema(BaseSchema):
    subject = _lms_id(required=True)
    student_id = Id(required=True, allow_none=True, **_about("Null for a new student."))


class LmsDecisionsSchema(BaseSchema):
    decisions = Many(fields.Nested(LmsDecisionSchema), MOST_MATCHES, required=True)


class LmsUserLinkQuery(PageQuery):
    user_id = Id()
    subject = _lms_id()


class NewLmsUserLinkSchema(BaseSchema):
    platform_id = Id(required=True)
    subject = _lms_id(required=True, **_about("The LMS's id for the person."))
    user_id = Id(required=True)


class LmsUserLinkSchema(Schema):
    id = fields.String(required=True)
    issuer = fields.String(required=True)
    subject = fields.String(required=True)
    role = one_of(Role.STUDENT, Role.TEACHER, required=True)
    user_id = fields.String(required=True)
