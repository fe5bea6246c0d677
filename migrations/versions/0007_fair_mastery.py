"""Mastery by whole attempts and without copied answers; reasons in any language"""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

DAYS_BETWEEN = {
    "sqlite": "julianday(this.submitted_at) - julianday(earlier.submitted_at)",
    "postgresql": "extract(epoch FROM this.submitted_at - earlier.submitted_at) / 86400",
}
# An answer's key was seen if the attempt came after the keys, and the attempt before had the
# question. The 7 days and the weight of 0.2 are the defaults of settings that begin here.
MARK_KEYS_SEEN = """
    UPDATE evd_evidence
    SET key_seen = true,
        weight = CASE WHEN {days} < 7 THEN 0 WHEN weight < 0.2 THEN weight ELSE 0.2 END
    FROM lrn_submissions AS this
    JOIN lrn_submissions AS earlier
        ON earlier.student_id = this.student_id AND earlier.quiz_id = this.quiz_id
        AND earlier.attempt_number = this.attempt_number - 1
        AND earlier.organization_id = this.organization_id
    WHERE this.id = evd_evidence.submission_id AND this.after_keys_shown AND EXISTS (
        SELECT 1 FROM lrn_submission_answers AS asked
        WHERE asked.submission_id = earlier.id AND asked.question_id = evd_evidence.question_id
    )
"""


def upgrade() -> None:
    op.add_column(
        "evd_evidence",
        sa.Column("key_seen", sa.Boolean(), server_default=sa.false(), nullable=False),
    )
    op.execute(MARK_KEYS_SEEN.format(days=DAYS_BETWEEN[op.get_bind().dialect.name]))
    op.add_column(
        "evd_learner_skill_states",
        sa.Column("outdated", sa.Boolean(), server_default=sa.false(), nullable=False),
    )
    op.execute("UPDATE evd_learner_skill_states SET outdated = true")
    op.create_index(
        "ix_evd_learner_skill_states_outdated",
        "evd_learner_skill_states",
        ["course_id"],
        postgresql_where=sa.text("outdated"),
        sqlite_where=sa.text("outdated"),
    )
    op.add_column("rec_recommendations", sa.Column("explanation", sa.Text(), nullable=True))


def downgrade() -> None:
    op.drop_column("rec_recommendations", "explanation")
    op.drop_index("ix_evd_learner_skill_states_outdated", "evd_learner_skill_states")
    op.drop_column("evd_learner_skill_states", "outdated")
    op.drop_column("evd_evidence", "key_seen")
