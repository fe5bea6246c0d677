"""Changes to the score that counts are announced, and go back to the LMS"""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"

STRING = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "lrn_announced_scores",
        sa.Column("student_id", STRING, nullable=False),
        sa.Column("quiz_id", STRING, nullable=False),
        sa.Column("score", sa.Text()),
        sa.Column("sequence", sa.Integer(), nullable=False),
        sa.Column("checked_at", TIME, nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        _refers_to_student("lrn_announced_scores"),
        sa.PrimaryKeyConstraint(
            "student_id", "quiz_id", "organization_id", name="pk_lrn_announced_scores"
        ),
    )
    op.create_table(
        "lti_gradebooks",
        sa.Column("id", STRING, nullable=False),
        sa.Column("lease_token", STRING),
        sa.Column("free_at", TIME, nullable=False),
        sa.Column("rounds_down", sa.Integer(), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["id"], ["lti_platforms.id"], name="fk_lti_gradebooks_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_lti_gradebooks"),
    )
    op.create_table(
        "lti_passbacks",
        sa.Column("link_id", STRING, nullable=False),
        sa.Column("subject", STRING, nullable=False),
        sa.Column("student_id", STRING, nullable=False),
        sa.Column("gradebook_id", STRING, nullable=False),
        sa.Column("line_item_url", STRING, nullable=False),
        sa.Column("grade", sa.Text(), nullable=False),
        sa.Column("status", STRING, nullable=False),
        sa.Column("refusals", sa.Integer(), nullable=False),
        sa.Column("error", STRING),
        sa.Column("scheduled_at", TIME, nullable=False),
        sa.Column("due_at", TIME, nullable=False),
        sa.Column("stamped_at", TIME),
        sa.Column("sent_at", TIME),
        sa.Column("known_submitted_at", TIME),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["link_id"],
            ["lti_resource_links.id"],
            name="fk_lti_passbacks_link_id",
            ondelete="CASCADE",
        ),
        _refers_to_student("lti_passbacks"),
        sa.PrimaryKeyConstraint("link_id", "subject", name="pk_lti_passbacks"),
    )
    op.create_index("ix_lti_passbacks_student_id", "lti_passbacks", ["student_id"])
    waiting = sa.text("status = 'waiting'")
    op.create_index(
        "ix_lti_passbacks_waiting",
        "lti_passbacks",
        ["gradebook_id", "due_at"],
        postgresql_where=waiting,
        sqlite_where=waiting,
    )


def downgrade() -> None:
    for table in ("lti_passbacks", "lti_gradebooks", "lrn_announced_scores"):
        op.drop_table(table)


def _refers_to_student(table: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        ["student_id", "organization_id"],
        ["iam_users.id", "iam_users.organization_id"],
        name=f"fk_{table}_student_id",
        ondelete="CASCADE",
    )
