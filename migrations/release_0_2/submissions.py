"""A submission has a standing and a seed, may be an answer in practice, and may be withdrawn."""

import json

import sqlalchemy as sa
from alembic import op

from migrations.release_0_2.schema import (
    DOCUMENT,
    ORGANIZATION,
    STRING,
    TIME,
    create_table,
    erased_with_user,
    flag,
    index,
    optional,
    required,
    updated_at,
)

ENDPOINTS = sa.table("ops_webhook_endpoints", sa.column("id"), sa.column("events"))


def upgrade() -> None:
    _extend_submissions()
    _create_withdrawals()
    _subscribe_to_withdrawals()


def _extend_submissions() -> None:
    """Make every change to the columns together, because SQLite copies the table for it."""
    with op.batch_alter_table("lrn_submissions", reflect_kwargs={"resolve_fks": False}) as table:
        table.alter_column("quiz_id", existing_type=STRING, nullable=True)
        table.add_column(flag("evidence_withheld"))
        table.add_column(flag("arrived_late"))
        table.add_column(flag("needs_acceptance"))
        table.add_column(flag("released", fill=True))
        table.add_column(flag("keys_shown", fill=True))
        table.add_column(optional("seed", sa.BigInteger()))
        table.add_column(optional("practice_question_id"))
        table.add_column(optional("practice", DOCUMENT))
        table.add_column(updated_at())
    index("lrn_submissions", "updated_at", ORGANIZATION)
    index("lrn_submissions", "quiz_id", name="ix_lrn_submissions_unreleased", where="NOT released")
    index(
        "lrn_submissions",
        "practice_question_id",
        "student_id",
        "id",
        name="ix_lrn_submissions_practice",
        where="practice_question_id IS NOT NULL",
    )


def _create_withdrawals() -> None:
    create_table(
        "lrn_withdrawals",
        required("id"),
        required("student_id"),
        required("quiz_id"),
        required("class_id"),
        required("course_id"),
        required("withdrawn_at", TIME),
        erased_with_user("student_id"),
        key=["id"],
    )


def _subscribe_to_withdrawals() -> None:
    """A webhook that follows changed scores must also hear when a score is withdrawn."""
    for id, stored in op.get_bind().execute(ENDPOINTS.select()).all():
        if "submission.rescored" in (events := json.loads(stored)):
            extended = json.dumps([*events, "submission.withdrawn"])
            op.execute(ENDPOINTS.update().where(ENDPOINTS.c.id == id).values(events=extended))
