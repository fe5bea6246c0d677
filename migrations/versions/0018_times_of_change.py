"""Times of change, and the record of withdrawn submissions"""

from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"

STRING = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
TIME = sa.DateTime(timezone=True)
TRACKED = ("iam_users", "lrn_classes", "lrn_submissions")


def upgrade() -> None:
    # Nobody knows when a stored row last changed, only that it was no later than now.
    zone = "+00" if op.get_bind().dialect.name == "postgresql" else ""
    at = f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S.%f}{zone}"
    for table in TRACKED:
        op.add_column(table, sa.Column("updated_at", TIME, nullable=False, server_default=at))
    op.create_index(
        "ix_lrn_submissions_updated_at", "lrn_submissions", ["updated_at", "organization_id"]
    )
    op.create_table(
        "lrn_withdrawals",
        sa.Column("id", STRING, primary_key=True),
        sa.Column("student_id", STRING, nullable=False),
        sa.Column("quiz_id", STRING, nullable=False),
        sa.Column("class_id", STRING, nullable=False),
        sa.Column("course_id", STRING, nullable=False),
        sa.Column("withdrawn_at", TIME, nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["student_id", "organization_id"],
            ["iam_users.id", "iam_users.organization_id"],
            ondelete="CASCADE",
        ),
    )


def downgrade() -> None:
    op.drop_table("lrn_withdrawals")
    op.drop_index("ix_lrn_submissions_updated_at", "lrn_submissions")
    for table in TRACKED:
        op.drop_column(table, "updated_at")
