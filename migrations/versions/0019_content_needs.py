"""Runs may add material to a skill that lacks it, and drafts keep their reviewers' notes"""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"

STRING = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
# A sweep's proposal was made from the last version before it that had been current.
BASE_VERSIONS = """
UPDATE cf_productions SET base_version = CASE
    WHEN weak_activity_ids IS NULL THEN version_number
    ELSE (
        SELECT COALESCE(MAX(versions.version_number), 1)
        FROM cur_knowledge_package_versions AS versions
        WHERE versions.organization_id = cf_productions.organization_id
          AND versions.knowledge_package_id = cf_productions.knowledge_package_id
          AND versions.version_number < cf_productions.version_number
          AND versions.status IN ('accepted', 'draft')
    )
END
"""


def upgrade() -> None:
    for table, name, type, default in (
        ("cf_productions", "base_version", sa.Integer(), "1"),
        ("cf_productions", "is_addition", sa.Boolean(), "0"),
        ("cf_draft_activities", "broken", sa.Text(), "[]"),
        ("cf_draft_activities", "notes", sa.Text(), "[]"),
    ):
        op.add_column(table, sa.Column(name, type, nullable=False, server_default=default))
    op.add_column("cf_draft_activities", sa.Column("as_edited", sa.Text()))
    op.execute(BASE_VERSIONS)
    op.create_table(
        "evd_content_shortages",
        sa.Column("skill_id", STRING, primary_key=True),
        sa.Column("organization_id", STRING, primary_key=True),
        sa.Column("knowledge_package_id", STRING),
        sa.Column("learners", sa.Integer(), nullable=False),
        sa.Column("ran_out", sa.Integer(), nullable=False),
        sa.Column("stuck", sa.Integer(), nullable=False),
        sa.Column("lacks", sa.Text(), nullable=False),
        sa.Column("result", STRING, nullable=False),
        sa.Column("reason", STRING, nullable=False),
        sa.Column("production_id", STRING, sa.ForeignKey("cf_productions.id")),
        sa.Column("analyzed_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["skill_id", "organization_id"], ["cur_skills.id", "cur_skills.organization_id"]
        ),
    )


def downgrade() -> None:
    raise NotImplementedError("Earlier code cannot read practice drafts. Restore a backup.")
