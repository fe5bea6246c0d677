"""What the new learner model needs to know of each answer. Every learner will be replayed."""

import sqlalchemy as sa
from alembic import op

from migrations.release_0_2.schema import (
    DOCUMENT,
    TIME,
    add_columns,
    flag,
    index,
    optional,
    required,
)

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
    _extend_evidence()
    _extend_states()
    add_columns("evd_mastery_changes", flag("left_out"))
    index(
        "evd_mastery_changes",
        "submission_id",
        name="ix_evd_mastery_changes_left_out",
        where="left_out",
    )
    add_columns("evd_learner_models", optional("repeated", DOCUMENT))
    add_columns("rec_recommendations", optional("explanation", DOCUMENT))


def _extend_evidence() -> None:
    add_columns(
        "evd_evidence",
        flag("key_seen"),
        required("guess", sa.Double(), fill="0.25"),
        flag("varies"),
        flag("after_lesson"),
    )
    op.execute(MARK_KEYS_SEEN.format(days=DAYS_BETWEEN[op.get_bind().dialect.name]))


def _extend_states() -> None:
    """Mark every state as outdated. The workers then compute it again from its evidence."""
    states = "evd_learner_skill_states"
    add_columns(states, flag("outdated"), optional("review_at", TIME))
    op.execute(f"UPDATE {states} SET outdated = true")
    index(states, "course_id", name=f"ix_{states}_outdated", where="outdated")
    index(states, "review_at", name=f"ix_{states}_due", where="review_at IS NOT NULL")
