from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ForeignKey, ForeignKeyConstraint, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from app.core.clock import now
from app.core.message_column import MessageText
from app.core.tables import Document, TenantRow, refers


class Platform(TenantRow):
    """One registration in an LMS. Open edX makes one for each component, all with one issuer."""

    __tablename__ = "lti_platforms"
    __table_args__ = (
        ForeignKeyConstraint(["organization_id"], ["iam_organizations.id"]),
        UniqueConstraint("issuer", "client_id"),
    )

    id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    issuer: Mapped[str]
    client_id: Mapped[str]
    # Empty only after a dynamic registration that named none. The first launch then names it.
    deployment_ids: Mapped[list[str]]
    authorization_url: Mapped[str]
    token_url: Mapped[str]
    jwks_url: Mapped[str]
    # The `aud` of a request for an access token, if it is not `token_url`.
    token_audience: Mapped[str | None]
    # The sites that may frame the console, besides those of `issuer` and `authorization_url`.
    frame_origins: Mapped[list[str]] = mapped_column(default=list)
    # Whether its teachers may use the courses that admins made.
    offers_school_courses: Mapped[bool] = mapped_column(default=False)
    # Whether a person's ID number in the LMS is enough to find their account.
    trusts_id_numbers: Mapped[bool] = mapped_column(default=False)
    enabled: Mapped[bool] = mapped_column(default=True)
    created_at: Mapped[datetime] = mapped_column(default=now)


class Invitation(TenantRow):
    """A one-time address for dynamic registration. The id is the digest of its secret."""

    __tablename__ = "lti_invitations"

    id: Mapped[str] = mapped_column(primary_key=True)
    expires_at: Mapped[datetime]


class SigningKey(TenantRow):
    __tablename__ = "lti_keys"

    id: Mapped[str] = mapped_column(primary_key=True)
    private_pem: Mapped[str]
    public_pem: Mapped[str]
    # Null for the key that signs. A key that was replaced is published until this time.
    expires_at: Mapped[datetime | None]
    created_at: Mapped[datetime] = mapped_column(default=now)


class Context(TenantRow):
    """A course in the LMS, and the class that a teacher linked it to."""

    __tablename__ = "lti_contexts"
    __table_args__ = (
        refers("class_id", "lrn_classes"),
        UniqueConstraint("lms_id", "deployment_id", "issuer", "organization_id"),
    )

    id: Mapped[str] = mapped_column(primary_key=True)
    issuer: Mapped[str]
    deployment_id: Mapped[str]
    lms_id: Mapped[str]
    title: Mapped[str]
    class_id: Mapped[str | None] = mapped_column(index=True)
    # The registration that `roster_url` belongs to, or else that of the latest launch.
    platform_id: Mapped[str | None] = mapped_column(
        ForeignKey("lti_platforms.id", ondelete="SET NULL")
    )
    roster_url: Mapped[str | None]
    roster_due_at: Mapped[datetime | None] = mapped_column(index=True)
    roster_read_at: Mapped[datetime | None]
    roster_error: Mapped[str | None] = mapped_column(MessageText)


class UserLink(TenantRow):
    """The account of one person of an LMS in one role.

    An account has one role, so someone who teaches one course and takes another has two links.
    """

    __tablename__ = "lti_user_links"
    __table_args__ = (refers("user_id", "iam_users", cascade=True), Index(None, "user_id"))

    # A digest of the organisation, the issuer, the subject and the role.
    id: Mapped[str] = mapped_column(primary_key=True)
    issuer: Mapped[str]
    # The LMS's id for the person.
    subject: Mapped[str]
    role: Mapped[str]
    user_id: Mapped[str]
    # The name that the LMS last gave to an account that it made. Null for any other account.
    given_name: Mapped[str | None]


class Member(TenantRow):
    """A person is in a context.

    The row outlives an erased student's link, so that the roster does not bring them back.
    """

    __tablename__ = "lti_members"

    context_id: Mapped[str] = mapped_column(ForeignKey("lti_contexts.id"), primary_key=True)
    link_id: Mapped[str] = mapped_column(primary_key=True, index=True)
    # The time of their latest launch, until a roster lists them in this role.
    launched_at: Mapped[datetime | None]


class PossibleMatch(TenantRow):
    """A person of the LMS who may be a student that the class already had. A teacher decides."""

    __tablename__ = "lti_possible_matches"
    __table_args__ = (refers("student_id", "iam_users", cascade=True), Index(None, "student_id"))

    context_id: Mapped[str] = mapped_column(ForeignKey("lti_contexts.id"), primary_key=True)
    subject: Mapped[str] = mapped_column(primary_key=True)
    student_id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str | None]
    id_number: Mapped[str | None]


class ResourceLink(TenantRow):
    """An activity in the LMS that opens a quiz. It is known from its first launch."""

    __tablename__ = "lti_resource_links"
    __table_args__ = (
        refers("quiz_id", "lrn_quizzes"),
        UniqueConstraint("context_id", "lms_id"),
    )

    id: Mapped[str] = mapped_column(primary_key=True)
    context_id: Mapped[str] = mapped_column(ForeignKey("lti_contexts.id"))
    platform_id: Mapped[str] = mapped_column(ForeignKey("lti_platforms.id", ondelete="CASCADE"))
    lms_id: Mapped[str]
    quiz_id: Mapped[str] = mapped_column(index=True)
    # The claim of Assignment and Grade Services, from the latest launch.
    line_item_url: Mapped[str | None]
    grade_scopes: Mapped[list[str]]


@dataclass(frozen=True, slots=True)
class Target:
    """What an activity opens: a quiz, practice of one skill, or else the student's next step."""

    course_id: str | None = None
    quiz_id: str | None = None
    skill_id: str | None = None


@dataclass(frozen=True, slots=True)
class Activity:
    """The resource link that a launch came from."""

    lms_id: str
    target: Target
    line_item_url: str | None
    grade_scopes: list[str]


@dataclass(frozen=True, slots=True)
class DeepLinkRequest:
    return_url: str
    # The LMS wants this back unchanged.
    data: str | None
    accepts_line_item: bool


class Launch(TenantRow):
    """A launch that was accepted. Its id is its nonce, which therefore works only once."""

    __tablename__ = "lti_launches"

    id: Mapped[str] = mapped_column(primary_key=True)
    platform_id: Mapped[str] = mapped_column(ForeignKey("lti_platforms.id", ondelete="CASCADE"))
    context_id: Mapped[str] = mapped_column(ForeignKey("lti_contexts.id"))
    # The teacher who may go on with it, by choosing a class or content. Null for a student's.
    teacher_id: Mapped[str | None]
    # It has one of these two.
    activity: Mapped[Activity | None] = mapped_column(Document(Activity))
    deep_link: Mapped[DeepLinkRequest | None] = mapped_column(Document(DeepLinkRequest))
    expires_at: Mapped[datetime] = mapped_column(index=True)
