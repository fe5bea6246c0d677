"""An exam's evidence can be withheld from the learner's state"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column(
        "lrn_submissions",
        sa.Column("evidence_withheld", sa.Boolean(), server_default=sa.false(), nullable=False),
    )
    op.add_column(
        "evd_mastery_changes",
        sa.Column("left_out", sa.Boolean(), server_default=sa.false(), nullable=False),
    )
    op.create_index(
        "ix_evd_mastery_changes_left_out",
        "evd_mastery_changes",
        ["submission_id"],
        postgresql_where=sa.text("left_out"),
        sqlite_where=sa.text("left_out"),
    )


def downgrade() -> None:
    op.drop_index("ix_evd_mastery_changes_left_out", "evd_mastery_changes")
    op.drop_column("evd_mastery_changes", "left_out")
    op.drop_column("lrn_submissions", "evidence_withheld")
