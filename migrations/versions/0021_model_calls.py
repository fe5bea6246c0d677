"""Each organisation's daily limit on model calls, and its count for each day."""

import sqlalchemy as sa
from alembic import op

revision = "0021"
down_revision = "0020"

STRING = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "ops_llm_limits",
        sa.Column("daily_limit", sa.Integer(), nullable=True),
        sa.Column("organization_id", STRING, nullable=False),
        sa.PrimaryKeyConstraint("organization_id", name=op.f("pk_ops_llm_limits")),
    )
    op.create_table(
        "ops_llm_days",
        sa.Column("day", sa.DateTime(timezone=True), nullable=False),
        sa.Column("calls", sa.Integer(), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.PrimaryKeyConstraint("day", "organization_id", name=op.f("pk_ops_llm_days")),
    )


def downgrade() -> None:
    # Without the limit, nothing would let these go on. A failed workflow can be resumed.
    op.execute("UPDATE ops_workflows SET status = 'failed' WHERE status = 'waiting_quota'")
    op.drop_table("ops_llm_days")
    op.drop_table("ops_llm_limits")
