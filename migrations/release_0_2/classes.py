"""A class has topics and an archive, and remembers who has been in it."""

from alembic import op

from migrations.release_0_2.schema import (
    BOOLEAN,
    DOCUMENT,
    ORGANIZATION,
    TIME,
    add_columns,
    create_table,
    erased_with_user,
    index,
    optional,
    refers,
    required,
    updated_at,
)

# A student who has already left a class is known by the work that they handed in to it.
ADMIT_PAST_AND_PRESENT = """
    INSERT INTO lrn_class_admissions (student_id, class_id, organization_id, by_name)
    SELECT user_id, class_id, organization_id, false FROM lrn_class_members WHERE role = 'student'
    UNION
    SELECT student_id, class_id, organization_id, false FROM lrn_submissions
    WHERE (class_id, organization_id) IN (SELECT id, organization_id FROM lrn_classes)
"""


def upgrade() -> None:
    add_columns(
        "lrn_classes", optional("archive", DOCUMENT), optional("topics", DOCUMENT), updated_at()
    )
    add_columns("lrn_quizzes", optional("released_to", DOCUMENT))
    create_table(
        "lrn_class_admissions",
        required("student_id"),
        required("class_id"),
        required("by_name", BOOLEAN),
        optional("joined_at", TIME),
        refers("class_id", "lrn_classes"),
        erased_with_user("student_id"),
        key=["student_id", "class_id", ORGANIZATION],
    )
    op.execute(ADMIT_PAST_AND_PRESENT)
    index("lrn_class_admissions", "class_id")
