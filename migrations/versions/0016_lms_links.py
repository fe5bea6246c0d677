"""The link to an LMS: platforms, keys, contexts, people and launches."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"

STRING = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "lti_invitations",
        sa.Column("id", STRING, nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_lti_invitations")),
    )
    op.create_table(
        "lti_keys",
        sa.Column("id", STRING, nullable=False),
        sa.Column("private_pem", STRING, nullable=False),
        sa.Column("public_pem", STRING, nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True)),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_lti_keys")),
    )
    op.create_table(
        "lti_platforms",
        sa.Column("id", STRING, nullable=False),
        sa.Column("name", STRING, nullable=False),
        sa.Column("issuer", STRING, nullable=False),
        sa.Column("client_id", STRING, nullable=False),
        sa.Column("deployment_ids", sa.Text(), nullable=False),
        sa.Column("authorization_url", STRING, nullable=False),
        sa.Column("token_url", STRING, nullable=False),
        sa.Column("jwks_url", STRING, nullable=False),
        sa.Column("token_audience", STRING),
        sa.Column("frame_origins", sa.Text(), nullable=False),
        sa.Column("offers_school_courses", sa.Boolean(), nullable=False),
        sa.Column("trusts_id_numbers", sa.Boolean(), nullable=False),
        sa.Column("enabled", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["organization_id"],
            ["iam_organizations.id"],
            name=op.f("fk_lti_platforms_organization_id"),
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_lti_platforms")),
        sa.UniqueConstraint("issuer", "client_id", name=op.f("uq_lti_platforms_issuer")),
    )
    op.create_table(
        "lti_user_links",
        sa.Column("id", STRING, nullable=False),
        sa.Column("issuer", STRING, nullable=False),
        sa.Column("subject", STRING, nullable=False),
        sa.Column("role", STRING, nullable=False),
        sa.Column("user_id", STRING, nullable=False),
        sa.Column("given_name", STRING),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["user_id", "organization_id"],
            ["iam_users.id", "iam_users.organization_id"],
            name=op.f("fk_lti_user_links_user_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_lti_user_links")),
    )
    op.create_index(op.f("ix_lti_user_links_user_id"), "lti_user_links", ["user_id"])
    op.create_table(
        "lti_contexts",
        sa.Column("id", STRING, nullable=False),
        sa.Column("issuer", STRING, nullable=False),
        sa.Column("deployment_id", STRING, nullable=False),
        sa.Column("lms_id", STRING, nullable=False),
        sa.Column("title", STRING, nullable=False),
        sa.Column("class_id", STRING),
        sa.Column("platform_id", STRING),
        sa.Column("roster_url", STRING),
        sa.Column("roster_due_at", sa.DateTime(timezone=True)),
        sa.Column("roster_read_at", sa.DateTime(timezone=True)),
        sa.Column("roster_error", STRING),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["class_id", "organization_id"],
            ["lrn_classes.id", "lrn_classes.organization_id"],
            name=op.f("fk_lti_contexts_class_id"),
        ),
        sa.ForeignKeyConstraint(
            ["platform_id"],
            ["lti_platforms.id"],
            name=op.f("fk_lti_contexts_platform_id"),
            ondelete="SET NULL",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_lti_contexts")),
        sa.UniqueConstraint(
            "lms_id",
            "deployment_id",
            "issuer",
            "organization_id",
            name=op.f("uq_lti_contexts_lms_id"),
        ),
    )
    op.create_index(op.f("ix_lti_contexts_class_id"), "lti_contexts", ["class_id"])
    op.create_index(op.f("ix_lti_contexts_roster_due_at"), "lti_contexts", ["roster_due_at"])
    op.create_table(
        "lti_launches",
        sa.Column("id", STRING, nullable=False),
        sa.Column("platform_id", STRING, nullable=False),
        sa.Column("context_id", STRING, nullable=False),
        sa.Column("teacher_id", STRING),
        sa.Column("activity", sa.Text()),
        sa.Column("deep_link", sa.Text()),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["context_id"], ["lti_contexts.id"], name=op.f("fk_lti_launches_context_id")
        ),
        sa.ForeignKeyConstraint(
            ["platform_id"],
            ["lti_platforms.id"],
            name=op.f("fk_lti_launches_platform_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_lti_launches")),
    )
    op.create_index(op.f("ix_lti_launches_expires_at"), "lti_launches", ["expires_at"])
    op.create_table(
        "lti_members",
        sa.Column("context_id", STRING, nullable=False),
        sa.Column("link_id", STRING, nullable=False),
        sa.Column("launched_at", sa.DateTime(timezone=True)),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["context_id"], ["lti_contexts.id"], name=op.f("fk_lti_members_context_id")
        ),
        sa.PrimaryKeyConstraint("context_id", "link_id", name=op.f("pk_lti_members")),
    )
    op.create_index(op.f("ix_lti_members_link_id"), "lti_members", ["link_id"])
    op.create_table(
        "lti_possible_matches",
        sa.Column("context_id", STRING, nullable=False),
        sa.Column("subject", STRING, nullable=False),
        sa.Column("student_id", STRING, nullable=False),
        sa.Column("name", STRING),
        sa.Column("id_number", STRING),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["context_id"], ["lti_contexts.id"], name=op.f("fk_lti_possible_matches_context_id")
        ),
        sa.ForeignKeyConstraint(
            ["student_id", "organization_id"],
            ["iam_users.id", "iam_users.organization_id"],
            name=op.f("fk_lti_possible_matches_student_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint(
            "context_id", "subject", "student_id", name=op.f("pk_lti_possible_matches")
        ),
    )
    op.create_index(
        op.f("ix_lti_possible_matches_student_id"), "lti_possible_matches", ["student_id"]
    )
    op.create_table(
        "lti_resource_links",
        sa.Column("id", STRING, nullable=False),
        sa.Column("context_id", STRING, nullable=False),
        sa.Column("platform_id", STRING, nullable=False),
        sa.Column("lms_id", STRING, nullable=False),
        sa.Column("quiz_id", STRING, nullable=False),
        sa.Column("line_item_url", STRING),
        sa.Column("grade_scopes", sa.Text(), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["context_id"], ["lti_contexts.id"], name=op.f("fk_lti_resource_links_context_id")
        ),
        sa.ForeignKeyConstraint(
            ["platform_id"],
            ["lti_platforms.id"],
            name=op.f("fk_lti_resource_links_platform_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["quiz_id", "organization_id"],
            ["lrn_quizzes.id", "lrn_quizzes.organization_id"],
            name=op.f("fk_lti_resource_links_quiz_id"),
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_lti_resource_links")),
        sa.UniqueConstraint("context_id", "lms_id", name=op.f("uq_lti_resource_links_context_id")),
    )
    op.create_index(op.f("ix_lti_resource_links_quiz_id"), "lti_resource_links", ["quiz_id"])


def downgrade() -> None:
    op.drop_table("lti_resource_links")
    op.drop_table("lti_possible_matches")
    op.drop_table("lti_members")
    op.drop_table("lti_launches")
    op.drop_table("lti_contexts")
    op.drop_table("lti_user_links")
    op.drop_table("lti_platforms")
    op.drop_table("lti_keys")
    op.drop_table("lti_invitations")
