"""Outside ids, read-only tokens, single sign-on, and the forms that a user sends."""

import sqlalchemy as sa
from alembic import op

from migrations.release_0_2.schema import (
    BOOLEAN,
    DOCUMENT,
    ORGANIZATION,
    TIME,
    add_columns,
    create_table,
    erased_with_user,
    flag,
    index,
    optional,
    refers_by_id,
    required,
    updated_at,
)

# Release 0.1.0 did not record who gave an address, so each student's may be from a teacher.
MARK_STUDENTS_ADDRESSES = """
    UPDATE iam_users SET email_from_teacher = true WHERE role = 'student' AND email IS NOT NULL
"""


def upgrade() -> None:
    _extend_users_and_tokens()
    _create_forms()
    _create_sign_on()


def _extend_users_and_tokens() -> None:
    add_columns(
        "iam_users",
        optional("password_set_at", TIME),
        optional("external_id"),
        optional("first_signed_in_at", TIME),
        flag("email_from_teacher"),
        updated_at(),
    )
    op.execute(MARK_STUDENTS_ADDRESSES)
    op.create_index("ix_iam_users_lower_id", "iam_users", [sa.text("lower(id)")])
    index("iam_users", "external_id", ORGANIZATION, unique=True)
    add_columns("iam_tokens", flag("read_only"))


def _create_forms() -> None:
    create_table(
        "iam_form_receipts",
        required("id"),
        required("user_id"),
        required("encrypted"),
        required("expires_at", TIME),
        erased_with_user("user_id"),
        key=["id"],
    )
    index("iam_form_receipts", "user_id")
    index("iam_form_receipts", "expires_at")
    create_table(
        "iam_unsent_forms",
        required("id"),
        required("user_id"),
        required("page"),
        required("form", DOCUMENT),
        required("typed", DOCUMENT),
        required("was_shown", BOOLEAN),
        required("expires_at", TIME),
        erased_with_user("user_id"),
        key=["id"],
    )
    index("iam_unsent_forms", "user_id")


def _create_sign_on() -> None:
    create_table(
        "iam_sign_on_providers",
        required("name"),
        required("discovery", DOCUMENT),
        required("client_id"),
        required("client_secret"),
        required("hosted_domains", DOCUMENT),
        required("match_by"),
        required("enabled", BOOLEAN),
        refers_by_id(ORGANIZATION, "iam_organizations"),
        key=[ORGANIZATION],
    )
    create_table(
        "iam_linked_accounts",
        required("user_id"),
        required("issuer"),
        required("subject"),
        optional("email"),
        required("email_from_teacher", BOOLEAN),
        optional("confirmed_at", TIME),
        required("created_at", TIME),
        erased_with_user("user_id"),
        key=["user_id", ORGANIZATION],
    )
    index("iam_linked_accounts", "subject", "issuer", ORGANIZATION, unique=True)
    create_table(
        "iam_pending_sign_ins",
        required("state"),
        required("browser"),
        required("nonce"),
        required("code_verifier"),
        required("expires_at", TIME),
        key=["state", ORGANIZATION],
    )
    index("iam_pending_sign_ins", "expires_at")
