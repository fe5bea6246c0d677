"""Questions belong to a course's bank, and a quiz is a list of slots."""

from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

from migrations.release_0_2.schema import (
    DOCUMENT,
    INTEGER,
    ORGANIZATION,
    TIME,
    add_columns,
    create_table,
    flag,
    index,
    optional,
    refers,
    required,
)

FILL_SLOTS = """
    INSERT INTO lrn_quiz_slots (quiz_id, position, question_id, organization_id)
    SELECT quiz_id, row_number() OVER (
        PARTITION BY quiz_id, organization_id ORDER BY position, id
    ) - 1, id, organization_id FROM lrn_questions
"""
FILL_USES = """
    INSERT INTO lrn_question_uses (quiz_id, question_id, since, organization_id)
    SELECT quiz_id, id, :now, organization_id FROM lrn_questions
"""
# A question's position was within its quiz. It is now within its course.
NUMBER_THE_BANK = """
    UPDATE lrn_questions SET position = numbered.place FROM (
        SELECT q.id, q.organization_id, row_number() OVER (
            PARTITION BY q.course_id, q.organization_id ORDER BY z.position, q.position, q.id
        ) - 1 AS place
        FROM lrn_questions q
        JOIN lrn_quizzes z ON z.id = q.quiz_id AND z.organization_id = q.organization_id
    ) AS numbered
    WHERE numbered.id = lrn_questions.id
        AND numbered.organization_id = lrn_questions.organization_id
"""


def upgrade() -> None:
    add_columns("lrn_quizzes", flag("shuffle_questions"), flag("free_for_practice"))
    add_columns("lrn_quiz_papers", optional("drawn", DOCUMENT), flag("shuffled"))
    add_columns("lrn_quiz_papers", optional("kept", DOCUMENT))
    _create_slots_and_uses()
    _move_questions_to_the_bank()
    _create_print_sets()


def _create_slots_and_uses() -> None:
    create_table(
        "lrn_quiz_slots",
        required("quiz_id"),
        required("position", INTEGER),
        optional("question_id"),
        optional("draw", DOCUMENT),
        refers("quiz_id", "lrn_quizzes"),
        refers("question_id", "lrn_questions"),
        key=["quiz_id", "position", ORGANIZATION],
    )
    index("lrn_quiz_slots", "question_id")
    create_table(
        "lrn_question_uses",
        required("quiz_id"),
        required("question_id"),
        required("since", TIME),
        refers("quiz_id", "lrn_quizzes"),
        refers("question_id", "lrn_questions"),
        key=["quiz_id", "question_id", ORGANIZATION],
    )
    index("lrn_question_uses", "question_id")


def _move_questions_to_the_bank() -> None:
    op.execute(FILL_SLOTS)
    op.execute(sa.text(FILL_USES).bindparams(sa.bindparam("now", datetime.now(UTC), TIME)))
    op.execute(NUMBER_THE_BANK)
    with op.batch_alter_table("lrn_questions") as questions:
        questions.drop_index("ix_lrn_questions_quiz_id")
        questions.drop_constraint("fk_lrn_questions_quiz_id", type_="foreignkey")
        questions.drop_column("quiz_id")
        questions.add_column(optional("regraded_paper_id"))
        questions.create_foreign_key(
            "fk_lrn_questions_course_id",
            "cur_courses",
            ["course_id", ORGANIZATION],
            ["id", ORGANIZATION],
        )


def _create_print_sets() -> None:
    create_table(
        "lrn_print_sets",
        required("id"),
        required("quiz_id"),
        required("title"),
        optional("time_limit_seconds", INTEGER),
        required("variants", DOCUMENT),
        required("created_at", TIME),
        refers("quiz_id", "lrn_quizzes"),
        key=["id"],
    )
    index("lrn_print_sets", "quiz_id", "id")
