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
    op.create_index(
        "ix_iam_users_external_id", "iam_users", ["external_id", "organization_id"], unique=True
    )
    op.add_column(
        "iam_tokens", sa.Column("read_only", sa.Boolean, nullable=False, server_default=sa.false())
    )


def downgrade() -> None:
    op.execute("DELETE FROM iam_tokens WHERE read_only")  # Or they would be able to write.
    op.drop_column("iam_tokens", "read_only")
    op.drop_index("ix_iam_users_external_id", "iam_users")
    op.drop_column("iam_users", "first_signed_in_at")
    op.drop_column("iam_users", "external_id")
