"""A revision is tried on half of the learners, and before and after no longer give a verdict"""

import sqlalchemy as sa
from alembic import op

revision = "0020"
down_revision = "0019"

STRING = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.add_column("cf_review_decisions", sa.Column("trial", sa.Boolean()))
    op.drop_column("evd_revision_effects", "effect")
    op.create_table(
        "cf_trials",
        sa.Column("id", STRING, sa.ForeignKey("cf_productions.id"), primary_key=True),
        sa.Column("organization_id", STRING, nullable=False),
        sa.Column("course_id", STRING, nullable=False, index=True),
        sa.Column("knowledge_package_id", STRING, nullable=False),
        sa.Column("skill_id", STRING, nullable=False),
        sa.Column("old_activity_ids", sa.Text(), nullable=False),
        sa.Column("new_activity_ids", sa.Text(), nullable=False),
        sa.Column("kinds", sa.Text(), nullable=False),
        sa.Column("digest", STRING, nullable=False),
        sa.Column("started_at", TIME, nullable=False),
        sa.Column("counted_from", TIME, nullable=False),
        sa.Column("counted_until", TIME, nullable=False),
        sa.Column("ends_at", TIME, nullable=False),
        sa.Column("finishing", sa.Text()),
        sa.Column("score", sa.Text()),
        sa.Column("in_progress", sa.Integer(), nullable=False),
        sa.Column("analyzed_at", TIME),
        sa.Column("status", STRING, nullable=False),
        sa.Column("kept", STRING),
        sa.Column("reason", STRING),
        sa.Column("stopped_by", STRING),
        sa.Column("ended_at", TIME),
    )
    op.create_table(
        "cf_split_activities",
        sa.Column("activity_id", STRING, primary_key=True),
        sa.Column("organization_id", STRING, primary_key=True),
        sa.Column("course_id", STRING, nullable=False, index=True),
        sa.Column("trial_id", STRING, nullable=False),
        sa.Column("half", STRING, nullable=False),
        sa.Column("quiz_id", STRING),
        sa.ForeignKeyConstraint(
            ["activity_id", "organization_id"],
            ["cf_learning_activities.id", "cf_learning_activities.organization_id"],
        ),
    )


def downgrade() -> None:
    op.drop_table("cf_split_activities")
    op.drop_table("cf_trials")
    effect = sa.Column("effect", STRING, nullable=False, server_default="unclear")
    op.add_column("evd_revision_effects", effect)
    op.drop_column("cf_review_decisions", "trial")
