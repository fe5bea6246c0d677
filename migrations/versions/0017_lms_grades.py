"""Changes to the score that counts are announced, and go back to the LMS"""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"

STRING = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    _create_for_students(
        "lrn_announced_scores",
        ["student_id", "quiz_id", "organization_id"],
        sa.Column("quiz_id", STRING, nullable=False),
        sa.Column("score", sa.Text()),
        sa.Column("sequence", sa.Integer(), nullable=False),
        sa.Column("checked_at", TIME, nullable=False),
    )


def downgrade() -> None:
    op.drop_table("lrn_announced_scores")


def _create_for_students(table: str, key: list[str], *columns: sa.schema.SchemaItem) -> None:
    op.create_table(
        table,
        sa.Column("student_id", STRING, nullable=False),
        *columns,
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["student_id", "organization_id"],
            ["iam_users.id", "iam_users.organization_id"],
            name=f"fk_{table}_student_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint(*key, name=f"pk_{table}"),
    )
