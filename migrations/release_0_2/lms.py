"""The link to an LMS: platforms, keys, contexts, people and launches."""

import sqlalchemy as sa

from migrations.release_0_2.schema import (
    BOOLEAN,
    DOCUMENT,
    ORGANIZATION,
    TIME,
    create_table,
    erased_with_user,
    index,
    optional,
    refers,
    refers_by_id,
    required,
)


def upgrade() -> None:
    _create_platforms()
    _create_contexts()
    _create_people()
    _create_launches_and_links()


def _create_platforms() -> None:
    create_table("lti_invitations", required("id"), required("expires_at", TIME), key=["id"])
    create_table(
        "lti_keys",
        required("id"),
        required("private_pem"),
        required("public_pem"),
        optional("expires_at", TIME),
        required("created_at", TIME),
        key=["id"],
    )
    create_table(
        "lti_platforms",
        required("id"),
        required("name"),
        required("issuer"),
        required("client_id"),
        required("deployment_ids", DOCUMENT),
        required("authorization_url"),
        required("token_url"),
        required("jwks_url"),
        optional("token_audience"),
        required("frame_origins", DOCUMENT),
        required("offers_school_courses", BOOLEAN),
        required("trusts_id_numbers", BOOLEAN),
        required("enabled", BOOLEAN),
        required("created_at", TIME),
        refers_by_id(ORGANIZATION, "iam_organizations"),
        sa.UniqueConstraint("issuer", "client_id"),
        key=["id"],
    )


def _create_contexts() -> None:
    create_table(
        "lti_contexts",
        required("id"),
        required("issuer"),
        required("deployment_id"),
        required("lms_id"),
        required("title"),
        optional("class_id"),
        optional("platform_id"),
        optional("roster_url"),
        optional("roster_due_at", TIME),
        optional("roster_read_at", TIME),
        optional("roster_error"),
        refers("class_id", "lrn_classes"),
        refers_by_id("platform_id", "lti_platforms", "SET NULL"),
        sa.UniqueConstraint("lms_id", "deployment_id", "issuer", ORGANIZATION),
        key=["id"],
    )
    index("lti_contexts", "class_id")
    index("lti_contexts", "roster_due_at")


def _create_people() -> None:
    create_table(
        "lti_user_links",
        required("id"),
        required("issuer"),
        required("subject"),
        required("role"),
        required("user_id"),
        optional("given_name"),
        erased_with_user("user_id"),
        key=["id"],
    )
    index("lti_user_links", "user_id")
    create_table(
        "lti_members",
        required("context_id"),
        required("link_id"),
        optional("launched_at", TIME),
        refers_by_id("context_id", "lti_contexts"),
        key=["context_id", "link_id"],
    )
    index("lti_members", "link_id")
    create_table(
        "lti_possible_matches",
        required("context_id"),
        required("subject"),
        required("student_id"),
        optional("name"),
        optional("id_number"),
        refers_by_id("context_id", "lti_contexts"),
        erased_with_user("student_id"),
        key=["context_id", "subject", "student_id"],
    )
    index("lti_possible_matches", "student_id")


def _create_launches_and_links() -> None:
    create_table(
        "lti_launches",
        required("id"),
        required("platform_id"),
        required("context_id"),
        optional("teacher_id"),
        optional("activity", DOCUMENT),
        optional("deep_link", DOCUMENT),
        required("expires_at", TIME),
        refers_by_id("context_id", "lti_contexts"),
        refers_by_id("platform_id", "lti_platforms", "CASCADE"),
        key=["id"],
    )
    index("lti_launches", "expires_at")
    create_table(
        "lti_resource_links",
        required("id"),
        required("context_id"),
        required("platform_id"),
        required("lms_id"),
        required("quiz_id"),
        optional("line_item_url"),
        required("grade_scopes", DOCUMENT),
        refers_by_id("context_id", "lti_contexts"),
        refers_by_id("platform_id", "lti_platforms", "CASCADE"),
        refers("quiz_id", "lrn_quizzes"),
        sa.UniqueConstraint("context_id", "lms_id"),
        key=["id"],
    )
    index("lti_resource_links", "quiz_id")
