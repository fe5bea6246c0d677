"""Remember who has been in each class"""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

STRING = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

# A student who has already left a class is known by the work that they handed in to it.
ADMIT_PAST_AND_PRESENT = """
    INSERT INTO lrn_class_admissions (student_id, class_id, organization_id, by_name)
    SELECT user_id, class_id, organization_id, false FROM lrn_class_members WHERE role = 'student'
    UNION
    SELECT student_id, class_id, organization_id, false FROM lrn_submissions
    WHERE (class_id, organization_id) IN (SELECT id, organization_id FROM lrn_classes)
"""


def upgrade() -> None:
    op.create_table(
        "lrn_class_admissions",
        sa.Column("student_id", STRING, nullable=False),
        sa.Column("class_id", STRING, nullable=False),
        sa.Column("by_name", sa.Boolean(), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["class_id", "organization_id"],
            ["lrn_classes.id", "lrn_classes.organization_id"],
            name=op.f("fk_lrn_class_admissions_class_id"),
        ),
        sa.ForeignKeyConstraint(
            ["student_id", "organization_id"],
            ["iam_users.id", "iam_users.organization_id"],
            name=op.f("fk_lrn_class_admissions_student_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint(
            "student_id", "class_id", "organization_id", name=op.f("pk_lrn_class_admissions")
        ),
    )
    op.create_index(op.f("ix_lrn_class_admissions_class_id"), "lrn_class_admissions", ["class_id"])
    op.execute(ADMIT_PAST_AND_PRESENT)


def downgrade() -> None:
    op.drop_table("lrn_class_admissions")
