"""External ids, read-only tokens and single sign-on"""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"

STRING = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.add_column("iam_users", sa.Column("external_id", STRING, nullable=True))
    op.add_column("iam_users", sa.Column("first_signed_in_at", TIME, nullable=True))
    op.add_column(
        "iam_users",
        sa.Column("email_from_teacher", sa.Boolean, nullable=False, server_default=sa.false()),
    )
    # Who gave an address was not recorded.
    op.execute(
        "UPDATE iam_users SET email_from_teacher = true "
        "WHERE role = 'student' AND email IS NOT NULL"
    )
    op.create_index(
        "ix_iam_users_external_id", "iam_users", ["external_id", "organization_id"], unique=True
    )
    op.add_column(
        "iam_tokens", sa.Column("read_only", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.create_table(
        "iam_sign_on_providers",
        sa.Column("name", STRING, nullable=False),
        sa.Column("discovery", sa.Text, nullable=False),
        sa.Column("client_id", STRING, nullable=False),
        sa.Column("client_secret", STRING, nullable=False),
        sa.Column("hosted_domains", sa.Text, nullable=False),
        sa.Column("match_by", STRING, nullable=False),
        sa.Column("enabled", sa.Boolean, nullable=False),
        sa.Column("organization_id", STRING, primary_key=True),
        sa.ForeignKeyConstraint(["organization_id"], ["iam_organizations.id"]),
    )
    op.create_table(
        "iam_linked_accounts",
        sa.Column("user_id", STRING, primary_key=True),
        sa.Column("issuer", STRING, nullable=False),
        sa.Column("subject", STRING, nullable=False),
        sa.Column("email", STRING, nullable=True),
        sa.Column("email_from_teacher", sa.Boolean, nullable=False),
        sa.Column("confirmed_at", TIME, nullable=True),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("organization_id", STRING, primary_key=True),
        sa.ForeignKeyConstraint(
            ["user_id", "organization_id"],
            ["iam_users.id", "iam_users.organization_id"],
            ondelete="CASCADE",
        ),
        sa.Index(
            "ix_iam_linked_accounts_subject", "subject", "issuer", "organization_id", unique=True
        ),
    )
    op.create_table(
        "iam_pending_sign_ins",
        sa.Column("state", STRING, primary_key=True),
        sa.Column("browser", STRING, nullable=False),
        sa.Column("nonce", STRING, nullable=False),
        sa.Column("code_verifier", STRING, nullable=False),
        sa.Column("expires_at", TIME, nullable=False, index=True),
        sa.Column("organization_id", STRING, primary_key=True),
    )


def downgrade() -> None:
    for table in ("iam_pending_sign_ins", "iam_linked_accounts", "iam_sign_on_providers"):
        op.drop_table(table)
    op.execute("DELETE FROM iam_tokens WHERE read_only")  # Or they would be able to write.
    op.drop_column("iam_tokens", "read_only")
    op.drop_index("ix_iam_users_external_id", "iam_users")
    op.drop_column("iam_users", "email_from_teacher")
    op.drop_column("iam_users", "first_signed_in_at")
    op.drop_column("iam_users", "external_id")
