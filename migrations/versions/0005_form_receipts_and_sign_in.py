"""Receipts of forms, unsent forms, and what signing in needs to know of a user"""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

STRING = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "iam_form_receipts",
        sa.Column("id", STRING, nullable=False),
        sa.Column("user_id", STRING, nullable=False),
        sa.Column("encrypted", STRING, nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        _belongs_to_a_user("iam_form_receipts"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_iam_form_receipts")),
    )
    op.create_index("ix_iam_form_receipts_user_id", "iam_form_receipts", ["user_id"])
    op.create_index("ix_iam_form_receipts_expires_at", "iam_form_receipts", ["expires_at"])

    op.create_table(
        "iam_unsent_forms",
        sa.Column("id", STRING, nullable=False),
        sa.Column("user_id", STRING, nullable=False),
        sa.Column("page", STRING, nullable=False),
        sa.Column("form", sa.Text(), nullable=False),
        sa.Column("typed", sa.Text(), nullable=False),
        sa.Column("was_shown", sa.Boolean(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        _belongs_to_a_user("iam_unsent_forms"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_iam_unsent_forms")),
    )
    op.create_index("ix_iam_unsent_forms_user_id", "iam_unsent_forms", ["user_id"])

    op.add_column("iam_users", sa.Column("password_set_at", sa.DateTime(timezone=True)))
    op.create_index("ix_iam_users_lower_id", "iam_users", [sa.text("lower(id)")])


def downgrade() -> None:
    op.drop_index("ix_iam_users_lower_id", "iam_users")
    op.drop_column("iam_users", "password_set_at")
    op.drop_table("iam_unsent_forms")
    op.drop_table("iam_form_receipts")


def _belongs_to_a_user(table: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        ["user_id", "organization_id"],
        ["iam_users.id", "iam_users.organization_id"],
        name=op.f(f"fk_{table}_user_id"),
        ondelete="CASCADE",
    )
