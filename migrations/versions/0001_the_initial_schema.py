"""The initial schema"""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

STRING = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "evd_learner_skill_states",
        sa.Column("student_id", STRING, nullable=False),
        sa.Column("course_id", STRING, nullable=False),
        sa.Column("folded_through", STRING, nullable=False),
        sa.Column("saves", sa.Integer(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.PrimaryKeyConstraint(
            "student_id", "course_id", "organization_id", name=op.f("pk_evd_learner_skill_states")
        ),
    )
    op.create_table(
        "iam_login_tries",
        sa.Column("id", STRING, nullable=False),
        sa.Column("typed", STRING, nullable=False),
        sa.Column("address", STRING, nullable=False),
        sa.Column("tried_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_iam_login_tries")),
    )
    with op.batch_alter_table("iam_login_tries", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_iam_login_tries_tried_at"), ["tried_at"], unique=False)
        batch_op.create_index(batch_op.f("ix_iam_login_tries_typed"), ["typed"], unique=False)

    op.create_table(
        "iam_organizations",
        sa.Column("id", STRING, nullable=False),
        sa.Column("name", STRING, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_iam_organizations")),
    )
    op.create_table(
        "lrn_quiz_papers",
        sa.Column("id", STRING, nullable=False),
        sa.Column("version_ids", sa.Text(), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.PrimaryKeyConstraint("id", "organization_id", name=op.f("pk_lrn_quiz_papers")),
    )
    op.create_table(
        "ops_llm_calls",
        sa.Column("id", STRING, nullable=False),
        sa.Column("workflow_id", STRING, nullable=False),
        sa.Column("role", STRING, nullable=False),
        sa.Column("prompt", STRING, nullable=False),
        sa.Column("model", STRING, nullable=False),
        sa.Column("outcome", STRING, nullable=False),
        sa.Column("prompt_tokens", sa.Integer(), nullable=True),
        sa.Column("completion_tokens", sa.Integer(), nullable=True),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_ops_llm_calls")),
    )
    with op.batch_alter_table("ops_llm_calls", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_ops_llm_calls_workflow_id"), ["workflow_id"], unique=False
        )

    op.create_table(
        "ops_tallies",
        sa.Column("id", STRING, nullable=False),
        sa.Column("through", sa.DateTime(timezone=True), nullable=False),
        sa.Column("counts", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_ops_tallies")),
    )
    op.create_table(
        "ops_webhook_deliveries",
        sa.Column("id", STRING, nullable=False),
        sa.Column("endpoint_id", STRING, nullable=False),
        sa.Column("event", STRING, nullable=False),
        sa.Column("data", sa.Text(), nullable=False),
        sa.Column("student_id", STRING, nullable=True),
        sa.Column("status", STRING, nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("attempted_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("response_status", sa.Integer(), nullable=True),
        sa.Column("error", STRING, nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_ops_webhook_deliveries")),
    )
    with op.batch_alter_table("ops_webhook_deliveries", schema=None) as batch_op:
        batch_op.create_index(
            "ix_ops_webhook_deliveries_due",
            ["endpoint_id", "due_at"],
            unique=False,
            postgresql_where=sa.text("status = 'pending'"),
            sqlite_where=sa.text("status = 'pending'"),
        )
        batch_op.create_index(
            batch_op.f("ix_ops_webhook_deliveries_endpoint_id"), ["endpoint_id", "id"], unique=False
        )
        batch_op.create_index(
            "ix_ops_webhook_deliveries_student_id",
            ["student_id"],
            unique=False,
            postgresql_where=sa.text("student_id IS NOT NULL"),
            sqlite_where=sa.text("student_id IS NOT NULL"),
        )

    op.create_table(
        "ops_webhook_endpoints",
        sa.Column("id", STRING, nullable=False),
        sa.Column("url", STRING, nullable=False),
        sa.Column("description", STRING, nullable=False),
        sa.Column("events", sa.Text(), nullable=False),
        sa.Column("secret", STRING, nullable=False),
        sa.Column("enabled", sa.Boolean(), nullable=False),
        sa.Column("lease_token", STRING, nullable=True),
        sa.Column("free_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("rounds_down", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_ops_webhook_endpoints")),
    )
    with op.batch_alter_table("ops_webhook_endpoints", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_ops_webhook_endpoints_organization_id"),
            ["organization_id"],
            unique=False,
        )

    op.create_table(
        "ops_workflows",
        sa.Column("id", STRING, nullable=False),
        sa.Column("workflow_type", STRING, nullable=False),
        sa.Column("trigger_type", STRING, nullable=False),
        sa.Column("trigger_id", STRING, nullable=True),
        sa.Column("course_id", STRING, nullable=True),
        sa.Column("exclusive_key", STRING, nullable=True),
        sa.Column("status", STRING, nullable=False),
        sa.Column("priority", sa.Integer(), nullable=False),
        sa.Column("input_data", sa.Text(), nullable=True),
        sa.Column("output_data", sa.Text(), nullable=True),
        sa.Column("error_message", STRING, nullable=True),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("checkpoints", sa.Integer(), nullable=False),
        sa.Column("retry_count", sa.Integer(), nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("lease_token", STRING, nullable=True),
        sa.Column("lease_expires_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("lost_leases", sa.Integer(), nullable=False),
        sa.Column("step_started_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("crashes", sa.Integer(), nullable=False),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("completed_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("updated_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_ops_workflows")),
    )
    with op.batch_alter_table("ops_workflows", schema=None) as batch_op:
        batch_op.create_index(
            "ix_ops_workflows_open",
            ["status", "workflow_type", "organization_id", "priority", "id"],
            unique=False,
            postgresql_where=sa.text("status <> 'completed'"),
            sqlite_where=sa.text("status <> 'completed'"),
        )
        batch_op.create_index(
            "ix_ops_workflows_rare",
            ["workflow_type", "organization_id", "id"],
            unique=False,
            postgresql_where=sa.text("trigger_type <> 'submission'"),
            sqlite_where=sa.text("trigger_type <> 'submission'"),
        )
        batch_op.create_index(
            "uq_ops_workflows_exclusive_key",
            ["exclusive_key", "workflow_type", "organization_id"],
            unique=True,
            postgresql_where=sa.text("exclusive_key IS NOT NULL AND completed_at IS NULL"),
            sqlite_where=sa.text("exclusive_key IS NOT NULL AND completed_at IS NULL"),
        )

    op.create_table(
        "cur_courses",
        sa.Column("id", STRING, nullable=False),
        sa.Column("title", STRING, nullable=False),
        sa.Column("locale", STRING, nullable=False),
        sa.Column("owner_id", STRING, nullable=True),
        sa.Column("revision", STRING, nullable=False),
        sa.Column("calibration_version", sa.Integer(), nullable=False),
        sa.Column("retired", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["organization_id"],
            ["iam_organizations.id"],
            name=op.f("fk_cur_courses_organization_id"),
        ),
        sa.PrimaryKeyConstraint("id", "organization_id", name=op.f("pk_cur_courses")),
    )
    op.create_table(
        "iam_users",
        sa.Column("id", STRING, nullable=False),
        sa.Column("name", STRING, nullable=False),
        sa.Column("role", STRING, nullable=False),
        sa.Column("email", STRING, nullable=True),
        sa.Column("locale", STRING, nullable=True),
        sa.Column("password_hash", STRING, nullable=True),
        sa.Column("retired", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["organization_id"], ["iam_organizations.id"], name=op.f("fk_iam_users_organization_id")
        ),
        sa.PrimaryKeyConstraint("id", "organization_id", name=op.f("pk_iam_users")),
    )
    with op.batch_alter_table("iam_users", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_iam_users_email"), ["email"], unique=False)

    op.create_table(
        "ops_workflow_context",
        sa.Column("workflow_id", STRING, nullable=False),
        sa.Column("context_json", sa.Text(), nullable=False),
        sa.Column("updated_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["workflow_id"],
            ["ops_workflows.id"],
            name=op.f("fk_ops_workflow_context_workflow_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("workflow_id", name=op.f("pk_ops_workflow_context")),
    )
    op.create_table(
        "ops_workflow_logs",
        sa.Column("id", STRING, nullable=False),
        sa.Column("workflow_id", STRING, nullable=False),
        sa.Column("level", STRING, nullable=False),
        sa.Column("message", STRING, nullable=False),
        sa.Column("trace", STRING, nullable=True),
        sa.Column("task_id", STRING, nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["workflow_id"],
            ["ops_workflows.id"],
            name=op.f("fk_ops_workflow_logs_workflow_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_ops_workflow_logs")),
    )
    with op.batch_alter_table("ops_workflow_logs", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_ops_workflow_logs_workflow_id"), ["workflow_id"], unique=False
        )

    op.create_table(
        "ops_workflow_steps",
        sa.Column("workflow_id", STRING, nullable=False),
        sa.Column("sequence", sa.Integer(), nullable=False),
        sa.Column("step_name", STRING, nullable=False),
        sa.Column("status", STRING, nullable=False),
        sa.Column("retry_count", sa.Integer(), nullable=False),
        sa.Column("summary", STRING, nullable=True),
        sa.Column("warnings", sa.Text(), nullable=True),
        sa.Column("task_id", STRING, nullable=True),
        sa.Column("cohort_size", sa.Integer(), nullable=False),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("completed_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["workflow_id"],
            ["ops_workflows.id"],
            name=op.f("fk_ops_workflow_steps_workflow_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("workflow_id", "sequence", name=op.f("pk_ops_workflow_steps")),
    )
    op.create_table(
        "cur_images",
        sa.Column("course_id", STRING, nullable=False),
        sa.Column("name", STRING, nullable=False),
        sa.Column("media_type", STRING, nullable=False),
        sa.Column("data", STRING, nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id", "organization_id"],
            ["cur_courses.id", "cur_courses.organization_id"],
            name=op.f("fk_cur_images_course_id"),
        ),
        sa.PrimaryKeyConstraint("course_id", "name", "organization_id", name=op.f("pk_cur_images")),
    )
    op.create_table(
        "cur_skills",
        sa.Column("id", STRING, nullable=False),
        sa.Column("course_id", STRING, nullable=False),
        sa.Column("name", STRING, nullable=False),
        sa.Column("description", STRING, nullable=True),
        sa.Column("retired", sa.Boolean(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id", "organization_id"],
            ["cur_courses.id", "cur_courses.organization_id"],
            name=op.f("fk_cur_skills_course_id"),
        ),
        sa.PrimaryKeyConstraint("id", "organization_id", name=op.f("pk_cur_skills")),
    )
    with op.batch_alter_table("cur_skills", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_cur_skills_course_id"), ["course_id"], unique=False)

    op.create_table(
        "evd_calibrations",
        sa.Column("course_id", STRING, nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("as_of", sa.DateTime(timezone=True), nullable=False),
        sa.Column("saves", sa.BigInteger(), nullable=False),
        sa.Column("answers", sa.Integer(), nullable=False),
        sa.Column("calibration", sa.Text(), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id", "organization_id"],
            ["cur_courses.id", "cur_courses.organization_id"],
            name=op.f("fk_evd_calibrations_course_id"),
        ),
        sa.PrimaryKeyConstraint(
            "course_id", "version", "organization_id", name=op.f("pk_evd_calibrations")
        ),
    )
    op.create_table(
        "evd_learner_models",
        sa.Column("student_id", STRING, nullable=False),
        sa.Column("course_id", STRING, nullable=False),
        sa.Column("finished", sa.Text(), nullable=True),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["student_id", "organization_id"],
            ["iam_users.id", "iam_users.organization_id"],
            name=op.f("fk_evd_learner_models_student_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint(
            "student_id", "course_id", "organization_id", name=op.f("pk_evd_learner_models")
        ),
    )
    op.create_table(
        "evd_response_imports",
        sa.Column("id", STRING, nullable=False),
        sa.Column("course_id", STRING, nullable=False),
        sa.Column("digest", STRING, nullable=False),
        sa.Column("name", STRING, nullable=False),
        sa.Column("students", sa.Integer(), nullable=False),
        sa.Column("answers", sa.Integer(), nullable=False),
        sa.Column("answers_to_unknown_questions", sa.Integer(), nullable=False),
        sa.Column("skipped", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id", "organization_id"],
            ["cur_courses.id", "cur_courses.organization_id"],
            name=op.f("fk_evd_response_imports_course_id"),
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_evd_response_imports")),
        sa.UniqueConstraint(
            "course_id", "digest", "organization_id", name=op.f("uq_evd_response_imports_course_id")
        ),
    )
    op.create_table(
        "iam_tokens",
        sa.Column("id", STRING, nullable=False),
        sa.Column("digest", STRING, nullable=False),
        sa.Column("user_id", STRING, nullable=False),
        sa.Column("purpose", STRING, nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["user_id", "organization_id"],
            ["iam_users.id", "iam_users.organization_id"],
            name=op.f("fk_iam_tokens_user_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_iam_tokens")),
        sa.UniqueConstraint("digest", name=op.f("uq_iam_tokens_digest")),
    )
    with op.batch_alter_table("iam_tokens", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_iam_tokens_user_id"), ["user_id"], unique=False)

    op.create_table(
        "lrn_classes",
        sa.Column("id", STRING, nullable=False),
        sa.Column("name", STRING, nullable=False),
        sa.Column("course_id", STRING, nullable=False),
        sa.Column("retired", sa.Boolean(), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id", "organization_id"],
            ["cur_courses.id", "cur_courses.organization_id"],
            name=op.f("fk_lrn_classes_course_id"),
        ),
        sa.PrimaryKeyConstraint("id", "organization_id", name=op.f("pk_lrn_classes")),
    )
    with op.batch_alter_table("lrn_classes", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_lrn_classes_course_id"), ["course_id"], unique=False)

    op.create_table(
        "lrn_quizzes",
        sa.Column("id", STRING, nullable=False),
        sa.Column("course_id", STRING, nullable=False),
        sa.Column("title", STRING, nullable=False),
        sa.Column("max_attempts", sa.Integer(), nullable=True),
        sa.Column("opens_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("closes_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("show_answers", STRING, nullable=False),
        sa.Column("counts", STRING, nullable=False),
        sa.Column("recommendable", sa.Boolean(), nullable=False),
        sa.Column("retired", sa.Boolean(), nullable=False),
        sa.Column("paper_id", STRING, nullable=True),
        sa.Column("regraded_paper_id", STRING, nullable=True),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id", "organization_id"],
            ["cur_courses.id", "cur_courses.organization_id"],
            name=op.f("fk_lrn_quizzes_course_id"),
        ),
        sa.PrimaryKeyConstraint("id", "organization_id", name=op.f("pk_lrn_quizzes")),
    )
    with op.batch_alter_table("lrn_quizzes", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_lrn_quizzes_course_id"), ["course_id"], unique=False)

    op.create_table(
        "cur_indicators",
        sa.Column("id", STRING, nullable=False),
        sa.Column("course_id", STRING, nullable=False),
        sa.Column("skill_id", STRING, nullable=False),
        sa.Column("name", STRING, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["skill_id", "organization_id"],
            ["cur_skills.id", "cur_skills.organization_id"],
            name=op.f("fk_cur_indicators_skill_id"),
        ),
        sa.PrimaryKeyConstraint("id", "organization_id", name=op.f("pk_cur_indicators")),
    )
    with op.batch_alter_table("cur_indicators", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_cur_indicators_course_id"), ["course_id"], unique=False
        )

    op.create_table(
        "cur_knowledge_packages",
        sa.Column("id", STRING, nullable=False),
        sa.Column("course_id", STRING, nullable=False),
        sa.Column("skill_id", STRING, nullable=False),
        sa.Column("title", STRING, nullable=False),
        sa.Column("current_version", sa.Integer(), nullable=False),
        sa.Column("retired", sa.Boolean(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["skill_id", "organization_id"],
            ["cur_skills.id", "cur_skills.organization_id"],
            name=op.f("fk_cur_knowledge_packages_skill_id"),
        ),
        sa.PrimaryKeyConstraint("id", "organization_id", name=op.f("pk_cur_knowledge_packages")),
    )
    with op.batch_alter_table("cur_knowledge_packages", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_cur_knowledge_packages_course_id"), ["course_id"], unique=False
        )

    op.create_table(
        "cur_skill_dependencies",
        sa.Column("skill_id", STRING, nullable=False),
        sa.Column("prerequisite_id", STRING, nullable=False),
        sa.Column("course_id", STRING, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["prerequisite_id", "organization_id"],
            ["cur_skills.id", "cur_skills.organization_id"],
            name=op.f("fk_cur_skill_dependencies_prerequisite_id"),
        ),
        sa.ForeignKeyConstraint(
            ["skill_id", "organization_id"],
            ["cur_skills.id", "cur_skills.organization_id"],
            name=op.f("fk_cur_skill_dependencies_skill_id"),
        ),
        sa.PrimaryKeyConstraint(
            "skill_id", "prerequisite_id", "organization_id", name=op.f("pk_cur_skill_dependencies")
        ),
    )
    with op.batch_alter_table("cur_skill_dependencies", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_cur_skill_dependencies_course_id"), ["course_id"], unique=False
        )

    op.create_table(
        "evd_imported_histories",
        sa.Column("import_id", STRING, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("answers", sa.Text(), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["import_id"],
            ["evd_response_imports.id"],
            name=op.f("fk_evd_imported_histories_import_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("import_id", "number", name=op.f("pk_evd_imported_histories")),
    )
    op.create_table(
        "lrn_assignments",
        sa.Column("quiz_id", STRING, nullable=False),
        sa.Column("class_id", STRING, nullable=False),
        sa.Column("opens_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("closes_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["class_id", "organization_id"],
            ["lrn_classes.id", "lrn_classes.organization_id"],
            name=op.f("fk_lrn_assignments_class_id"),
        ),
        sa.ForeignKeyConstraint(
            ["quiz_id", "organization_id"],
            ["lrn_quizzes.id", "lrn_quizzes.organization_id"],
            name=op.f("fk_lrn_assignments_quiz_id"),
        ),
        sa.PrimaryKeyConstraint(
            "quiz_id", "class_id", "organization_id", name=op.f("pk_lrn_assignments")
        ),
    )
    op.create_table(
        "lrn_class_members",
        sa.Column("user_id", STRING, nullable=False),
        sa.Column("class_id", STRING, nullable=False),
        sa.Column("role", STRING, nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["class_id", "organization_id"],
            ["lrn_classes.id", "lrn_classes.organization_id"],
            name=op.f("fk_lrn_class_members_class_id"),
        ),
        sa.ForeignKeyConstraint(
            ["user_id", "organization_id"],
            ["iam_users.id", "iam_users.organization_id"],
            name=op.f("fk_lrn_class_members_user_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint(
            "user_id", "class_id", "organization_id", name=op.f("pk_lrn_class_members")
        ),
    )
    with op.batch_alter_table("lrn_class_members", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_lrn_class_members_class_id"), ["class_id"], unique=False
        )

    op.create_table(
        "lrn_extensions",
        sa.Column("quiz_id", STRING, nullable=False),
        sa.Column("student_id", STRING, nullable=False),
        sa.Column("closes_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("extra_attempts", sa.Integer(), nullable=False),
        sa.Column("after_keys_shown", sa.Boolean(), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["quiz_id", "organization_id"],
            ["lrn_quizzes.id", "lrn_quizzes.organization_id"],
            name=op.f("fk_lrn_extensions_quiz_id"),
        ),
        sa.ForeignKeyConstraint(
            ["student_id", "organization_id"],
            ["iam_users.id", "iam_users.organization_id"],
            name=op.f("fk_lrn_extensions_student_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint(
            "quiz_id", "student_id", "organization_id", name=op.f("pk_lrn_extensions")
        ),
    )
    op.create_table(
        "lrn_questions",
        sa.Column("id", STRING, nullable=False),
        sa.Column("course_id", STRING, nullable=False),
        sa.Column("quiz_id", STRING, nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("version_id", STRING, nullable=False),
        sa.Column("skill_id", STRING, nullable=True),
        sa.Column("indicator_id", STRING, nullable=True),
        sa.Column("retired", sa.Boolean(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["quiz_id", "organization_id"],
            ["lrn_quizzes.id", "lrn_quizzes.organization_id"],
            name=op.f("fk_lrn_questions_quiz_id"),
        ),
        sa.PrimaryKeyConstraint("id", "organization_id", name=op.f("pk_lrn_questions")),
    )
    with op.batch_alter_table("lrn_questions", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_lrn_questions_course_id"), ["course_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_lrn_questions_quiz_id"), ["quiz_id"], unique=False)

    op.create_table(
        "lrn_submissions",
        sa.Column("id", STRING, nullable=False),
        sa.Column("workflow_id", STRING, nullable=False),
        sa.Column("student_id", STRING, nullable=False),
        sa.Column("quiz_id", STRING, nullable=False),
        sa.Column("class_id", STRING, nullable=False),
        sa.Column("course_id", STRING, nullable=False),
        sa.Column("attempt_number", sa.Integer(), nullable=False),
        sa.Column("responses", sa.Text(), nullable=False),
        sa.Column("seconds_spent", sa.Text(), nullable=True),
        sa.Column("locale", STRING, nullable=False),
        sa.Column("paper_id", STRING, nullable=False),
        sa.Column("met_paper_id", STRING, nullable=True),
        sa.Column("idempotency_key", STRING, nullable=True),
        sa.Column("sitting", STRING, nullable=False),
        sa.Column("digest", STRING, nullable=False),
        sa.Column("status", STRING, nullable=False),
        sa.Column("score", sa.Double(), nullable=True),
        sa.Column("max_score", sa.Double(), nullable=False),
        sa.Column("late", sa.Boolean(), nullable=False),
        sa.Column("late_accepted", sa.Boolean(), nullable=False),
        sa.Column("after_keys_shown", sa.Boolean(), nullable=False),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("submitted_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("graded_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["quiz_id", "organization_id"],
            ["lrn_quizzes.id", "lrn_quizzes.organization_id"],
            name=op.f("fk_lrn_submissions_quiz_id"),
        ),
        sa.ForeignKeyConstraint(
            ["student_id", "organization_id"],
            ["iam_users.id", "iam_users.organization_id"],
            name=op.f("fk_lrn_submissions_student_id"),
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_lrn_submissions")),
        sa.UniqueConstraint(
            "student_id",
            "quiz_id",
            "attempt_number",
            "organization_id",
            name=op.f("uq_lrn_submissions_student_id"),
        ),
    )
    with op.batch_alter_table("lrn_submissions", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_lrn_submissions_class_id"), ["class_id", "id"], unique=False
        )
        batch_op.create_index(
            batch_op.f("ix_lrn_submissions_quiz_id"), ["quiz_id", "id"], unique=False
        )
        batch_op.create_index(
            "ix_lrn_submissions_sitting",
            ["student_id", "quiz_id", "sitting", "attempt_number"],
            unique=False,
        )
        batch_op.create_index(
            batch_op.f("ix_lrn_submissions_student_id"), ["student_id", "id"], unique=False
        )
        batch_op.create_index(
            "ix_lrn_submissions_unmarked",
            ["id"],
            unique=False,
            postgresql_where=sa.text("status = 'awaiting_marking'"),
            sqlite_where=sa.text("status = 'awaiting_marking'"),
        )
        batch_op.create_index(
            "uq_lrn_submissions_idempotency_key",
            ["student_id", "idempotency_key", "organization_id"],
            unique=True,
            postgresql_where=sa.text("idempotency_key IS NOT NULL"),
            sqlite_where=sa.text("idempotency_key IS NOT NULL"),
        )

    op.create_table(
        "cf_learning_activities",
        sa.Column("id", STRING, nullable=False),
        sa.Column("course_id", STRING, nullable=False),
        sa.Column("type", STRING, nullable=False),
        sa.Column("title", STRING, nullable=False),
        sa.Column("skill_id", STRING, nullable=False),
        sa.Column("body", STRING, nullable=True),
        sa.Column("url", STRING, nullable=True),
        sa.Column("quiz_id", STRING, nullable=True),
        sa.Column("expected_seconds", sa.Integer(), nullable=True),
        sa.Column("knowledge_package_id", STRING, nullable=True),
        sa.Column("status", STRING, nullable=False),
        sa.Column("completion_rate", sa.Double(), nullable=True),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["knowledge_package_id", "organization_id"],
            ["cur_knowledge_packages.id", "cur_knowledge_packages.organization_id"],
            name=op.f("fk_cf_learning_activities_knowledge_package_id"),
        ),
        sa.ForeignKeyConstraint(
            ["quiz_id", "organization_id"],
            ["lrn_quizzes.id", "lrn_quizzes.organization_id"],
            name=op.f("fk_cf_learning_activities_quiz_id"),
        ),
        sa.ForeignKeyConstraint(
            ["skill_id", "organization_id"],
            ["cur_skills.id", "cur_skills.organization_id"],
            name=op.f("fk_cf_learning_activities_skill_id"),
        ),
        sa.PrimaryKeyConstraint("id", "organization_id", name=op.f("pk_cf_learning_activities")),
    )
    with op.batch_alter_table("cf_learning_activities", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_cf_learning_activities_course_id"), ["course_id"], unique=False
        )
        batch_op.create_index(
            batch_op.f("ix_cf_learning_activities_knowledge_package_id"),
            ["knowledge_package_id"],
            unique=False,
        )

    op.create_table(
        "cf_productions",
        sa.Column("id", STRING, nullable=False),
        sa.Column("course_id", STRING, nullable=False),
        sa.Column("knowledge_package_id", STRING, nullable=False),
        sa.Column("version_number", sa.Integer(), nullable=False),
        sa.Column("weak_activity_ids", sa.Text(), nullable=True),
        sa.Column("requested_by", STRING, nullable=False),
        sa.Column("stage", STRING, nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("last_round", sa.Integer(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("waiting_since", sa.DateTime(timezone=True), nullable=True),
        sa.Column("announced_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("published_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("closed_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("replaced_version", sa.Integer(), nullable=True),
        sa.Column("replaced_activity_ids", sa.Text(), nullable=True),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["knowledge_package_id", "organization_id"],
            ["cur_knowledge_packages.id", "cur_knowledge_packages.organization_id"],
            name=op.f("fk_cf_productions_knowledge_package_id"),
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_cf_productions")),
    )
    with op.batch_alter_table("cf_productions", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_cf_productions_knowledge_package_id"),
            ["knowledge_package_id"],
            unique=False,
        )
        batch_op.create_index(
            "ix_cf_productions_waiting",
            ["organization_id", "id"],
            unique=False,
            postgresql_where=sa.text("stage = 'waiting'"),
            sqlite_where=sa.text("stage = 'waiting'"),
        )

    op.create_table(
        "cur_knowledge_package_versions",
        sa.Column("knowledge_package_id", STRING, nullable=False),
        sa.Column("version_number", sa.Integer(), nullable=False),
        sa.Column("content", sa.Text(), nullable=False),
        sa.Column("status", STRING, nullable=False),
        sa.Column("evolution_reason", STRING, nullable=True),
        sa.Column("created_by", STRING, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["knowledge_package_id", "organization_id"],
            ["cur_knowledge_packages.id", "cur_knowledge_packages.organization_id"],
            name=op.f("fk_cur_knowledge_package_versions_knowledge_package_id"),
        ),
        sa.PrimaryKeyConstraint(
            "knowledge_package_id",
            "version_number",
            "organization_id",
            name=op.f("pk_cur_knowledge_package_versions"),
        ),
    )
    op.create_table(
        "evd_diagnoses",
        sa.Column("submission_id", STRING, nullable=False),
        sa.Column("findings", sa.Text(), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["submission_id"],
            ["lrn_submissions.id"],
            name=op.f("fk_evd_diagnoses_submission_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("submission_id", name=op.f("pk_evd_diagnoses")),
    )
    op.create_table(
        "evd_evidence",
        sa.Column("submission_id", STRING, nullable=False),
        sa.Column("question_id", STRING, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("skill_id", STRING, nullable=False),
        sa.Column("outcome", sa.Double(), nullable=False),
        sa.Column("weight", sa.Double(), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["submission_id"],
            ["lrn_submissions.id"],
            name=op.f("fk_evd_evidence_submission_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("submission_id", "question_id", name=op.f("pk_evd_evidence")),
    )
    op.create_table(
        "evd_mastery_changes",
        sa.Column("submission_id", STRING, nullable=False),
        sa.Column("updates", sa.Text(), nullable=False),
        sa.Column("milestone", sa.Text(), nullable=True),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["submission_id"],
            ["lrn_submissions.id"],
            name=op.f("fk_evd_mastery_changes_submission_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("submission_id", name=op.f("pk_evd_mastery_changes")),
    )
    op.create_table(
        "lrn_imported_questions",
        sa.Column("question_id", STRING, nullable=False),
        sa.Column("digest", STRING, nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["question_id", "organization_id"],
            ["lrn_questions.id", "lrn_questions.organization_id"],
            name=op.f("fk_lrn_imported_questions_question_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint(
            "question_id", "organization_id", name=op.f("pk_lrn_imported_questions")
        ),
    )
    op.create_table(
        "lrn_marks",
        sa.Column("submission_id", STRING, nullable=False),
        sa.Column("id", STRING, nullable=False),
        sa.Column("question_id", STRING, nullable=False),
        sa.Column("score", sa.Double(), nullable=True),
        sa.Column("max_score", sa.Double(), nullable=False),
        sa.Column("previous_score", sa.Double(), nullable=True),
        sa.Column("feedback", STRING, nullable=True),
        sa.Column("marked_by", STRING, nullable=False),
        sa.Column("marked_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["submission_id"],
            ["lrn_submissions.id"],
            name=op.f("fk_lrn_marks_submission_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("submission_id", "id", name=op.f("pk_lrn_marks")),
    )
    op.create_table(
        "lrn_question_versions",
        sa.Column("id", STRING, nullable=False),
        sa.Column("question_id", STRING, nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("form", sa.Text(), nullable=False),
        sa.Column("created_by", STRING, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["question_id", "organization_id"],
            ["lrn_questions.id", "lrn_questions.organization_id"],
            name=op.f("fk_lrn_question_versions_question_id"),
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_lrn_question_versions")),
        sa.UniqueConstraint(
            "question_id",
            "version",
            "organization_id",
            name=op.f("uq_lrn_question_versions_question_id"),
        ),
    )
    op.create_table(
        "lrn_score_changes",
        sa.Column("workflow_id", STRING, nullable=False),
        sa.Column("submission_id", STRING, nullable=False),
        sa.Column("before", sa.Double(), nullable=False),
        sa.Column("after", sa.Double(), nullable=False),
        sa.Column("max_before", sa.Double(), nullable=False),
        sa.Column("max_after", sa.Double(), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["submission_id"],
            ["lrn_submissions.id"],
            name=op.f("fk_lrn_score_changes_submission_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["workflow_id"],
            ["ops_workflows.id"],
            name=op.f("fk_lrn_score_changes_workflow_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("workflow_id", "submission_id", name=op.f("pk_lrn_score_changes")),
    )
    with op.batch_alter_table("lrn_score_changes", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_lrn_score_changes_submission_id"), ["submission_id"], unique=False
        )

    op.create_table(
        "lrn_submission_answers",
        sa.Column("submission_id", STRING, nullable=False),
        sa.Column("question_id", STRING, nullable=False),
        sa.Column("score", sa.Double(), nullable=True),
        sa.Column("feedback", STRING, nullable=True),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["submission_id"],
            ["lrn_submissions.id"],
            name=op.f("fk_lrn_submission_answers_submission_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint(
            "submission_id", "question_id", name=op.f("pk_lrn_submission_answers")
        ),
    )
    op.create_table(
        "rec_recommendations",
        sa.Column("id", STRING, nullable=False),
        sa.Column("student_id", STRING, nullable=False),
        sa.Column("course_id", STRING, nullable=False),
        sa.Column("submission_id", STRING, nullable=True),
        sa.Column("as_of", sa.DateTime(timezone=True), nullable=False),
        sa.Column("kind", STRING, nullable=True),
        sa.Column("skill_id", STRING, nullable=True),
        sa.Column("activity_id", STRING, nullable=True),
        sa.Column("quiz_id", STRING, nullable=True),
        sa.Column("type", STRING, nullable=True),
        sa.Column("title", STRING, nullable=True),
        sa.Column("reason", STRING, nullable=True),
        sa.Column("alternatives", sa.Text(), nullable=False),
        sa.Column("followed_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["submission_id"],
            ["lrn_submissions.id"],
            name=op.f("fk_rec_recommendations_submission_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_rec_recommendations")),
        sa.UniqueConstraint("submission_id", name=op.f("uq_rec_recommendations_submission_id")),
    )
    with op.batch_alter_table("rec_recommendations", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_rec_recommendations_student_id"),
            ["student_id", "course_id", "as_of"],
            unique=False,
        )

    op.create_table(
        "cf_concepts",
        sa.Column("id", STRING, nullable=False),
        sa.Column("workflow_id", STRING, nullable=False),
        sa.Column("title", STRING, nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["workflow_id"], ["cf_productions.id"], name=op.f("fk_cf_concepts_workflow_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_cf_concepts")),
    )
    with op.batch_alter_table("cf_concepts", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_cf_concepts_workflow_id"), ["workflow_id"], unique=False
        )

    op.create_table(
        "cf_review_decisions",
        sa.Column("id", STRING, nullable=False),
        sa.Column("workflow_id", STRING, nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("action", STRING, nullable=False),
        sa.Column("decided_by", STRING, nullable=False),
        sa.Column("reason", STRING, nullable=True),
        sa.Column("feedback", STRING, nullable=True),
        sa.Column("draft_ids", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["workflow_id"], ["cf_productions.id"], name=op.f("fk_cf_review_decisions_workflow_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_cf_review_decisions")),
    )
    with op.batch_alter_table("cf_review_decisions", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_cf_review_decisions_workflow_id"), ["workflow_id"], unique=False
        )

    op.create_table(
        "evd_content_analytics",
        sa.Column("activity_id", STRING, nullable=False),
        sa.Column("sample_size", sa.Integer(), nullable=False),
        sa.Column("in_progress", sa.Integer(), nullable=False),
        sa.Column("completion_rate", sa.Double(), nullable=False),
        sa.Column("dropout_rate", sa.Double(), nullable=False),
        sa.Column("dropout_lower_bound", sa.Double(), nullable=False),
        sa.Column("avg_time_secs", sa.Double(), nullable=True),
        sa.Column("avg_hints_used", sa.Double(), nullable=False),
        sa.Column("confusion_score", sa.Double(), nullable=False),
        sa.Column("verdict", STRING, nullable=False),
        sa.Column("time_window_days", sa.Integer(), nullable=False),
        sa.Column("analyzed_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["activity_id", "organization_id"],
            ["cf_learning_activities.id", "cf_learning_activities.organization_id"],
            name=op.f("fk_evd_content_analytics_activity_id"),
        ),
        sa.PrimaryKeyConstraint(
            "activity_id", "organization_id", name=op.f("pk_evd_content_analytics")
        ),
    )
    op.create_table(
        "evd_content_findings",
        sa.Column("id", STRING, nullable=False),
        sa.Column("sweep_id", STRING, nullable=False),
        sa.Column("knowledge_package_id", STRING, nullable=False),
        sa.Column("activity_ids", sa.Text(), nullable=False),
        sa.Column("dropout_rate", sa.Double(), nullable=False),
        sa.Column("result", STRING, nullable=False),
        sa.Column("reason", STRING, nullable=False),
        sa.Column("version_number", sa.Integer(), nullable=True),
        sa.Column("production_id", STRING, nullable=True),
        sa.Column("asked_model", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["knowledge_package_id", "organization_id"],
            ["cur_knowledge_packages.id", "cur_knowledge_packages.organization_id"],
            name=op.f("fk_evd_content_findings_knowledge_package_id"),
        ),
        sa.ForeignKeyConstraint(
            ["production_id"],
            ["cf_productions.id"],
            name=op.f("fk_evd_content_findings_production_id"),
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_evd_content_findings")),
    )
    with op.batch_alter_table("evd_content_findings", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_evd_content_findings_knowledge_package_id"),
            ["knowledge_package_id"],
            unique=False,
        )
        batch_op.create_index(
            batch_op.f("ix_evd_content_findings_sweep_id"), ["sweep_id"], unique=False
        )

    op.create_table(
        "evd_content_telemetry",
        sa.Column("id", STRING, nullable=False),
        sa.Column("activity_id", STRING, nullable=False),
        sa.Column("student_id", STRING, nullable=False),
        sa.Column("event_type", STRING, nullable=False),
        sa.Column("time_spent_secs", sa.Double(), nullable=True),
        sa.Column("occurred_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["activity_id", "organization_id"],
            ["cf_learning_activities.id", "cf_learning_activities.organization_id"],
            name=op.f("fk_evd_content_telemetry_activity_id"),
        ),
        sa.ForeignKeyConstraint(
            ["student_id", "organization_id"],
            ["iam_users.id", "iam_users.organization_id"],
            name=op.f("fk_evd_content_telemetry_student_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", "organization_id", name=op.f("pk_evd_content_telemetry")),
    )
    with op.batch_alter_table("evd_content_telemetry", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_evd_content_telemetry_activity_id"),
            ["activity_id", "student_id"],
            unique=False,
        )
        batch_op.create_index(
            batch_op.f("ix_evd_content_telemetry_created_at"), ["created_at"], unique=False
        )
        batch_op.create_index(
            batch_op.f("ix_evd_content_telemetry_student_id"), ["student_id"], unique=False
        )

    op.create_table(
        "evd_revision_effects",
        sa.Column("id", STRING, nullable=False),
        sa.Column("production_id", STRING, nullable=False),
        sa.Column("kind", STRING, nullable=False),
        sa.Column("learners_before", sa.Integer(), nullable=False),
        sa.Column("dropout_before", sa.Double(), nullable=True),
        sa.Column("learners_after", sa.Integer(), nullable=False),
        sa.Column("dropout_after", sa.Double(), nullable=True),
        sa.Column("dropout_change", sa.Double(), nullable=True),
        sa.Column("change_low", sa.Double(), nullable=True),
        sa.Column("change_high", sa.Double(), nullable=True),
        sa.Column("effect", STRING, nullable=False),
        sa.Column("analyzed_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["production_id"],
            ["cf_productions.id"],
            name=op.f("fk_evd_revision_effects_production_id"),
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_evd_revision_effects")),
    )
    op.create_table(
        "cf_mini_concepts",
        sa.Column("id", STRING, nullable=False),
        sa.Column("concept_id", STRING, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("title", STRING, nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["concept_id"], ["cf_concepts.id"], name=op.f("fk_cf_mini_concepts_concept_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_cf_mini_concepts")),
    )
    op.create_table(
        "cf_draft_activities",
        sa.Column("id", STRING, nullable=False),
        sa.Column("workflow_id", STRING, nullable=False),
        sa.Column("mini_concept_id", STRING, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("type", STRING, nullable=False),
        sa.Column("title", STRING, nullable=False),
        sa.Column("body", STRING, nullable=False),
        sa.Column("questions", sa.Text(), nullable=False),
        sa.Column("expected_seconds", sa.Integer(), nullable=True),
        sa.Column("model", STRING, nullable=True),
        sa.Column("to_mend", sa.Text(), nullable=True),
        sa.Column("review_id", STRING, nullable=True),
        sa.Column("flags", sa.Text(), nullable=False),
        sa.Column("edited_by", STRING, nullable=True),
        sa.Column("discarded", sa.Boolean(), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["mini_concept_id"],
            ["cf_mini_concepts.id"],
            name=op.f("fk_cf_draft_activities_mini_concept_id"),
        ),
        sa.ForeignKeyConstraint(
            ["workflow_id"], ["cf_productions.id"], name=op.f("fk_cf_draft_activities_workflow_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_cf_draft_activities")),
    )
    with op.batch_alter_table("cf_draft_activities", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_cf_draft_activities_workflow_id"), ["workflow_id"], unique=False
        )

    op.create_table(
        "ops_ai_quality_reviews",
        sa.Column("id", STRING, nullable=False),
        sa.Column("workflow_id", STRING, nullable=False),
        sa.Column("activity_id", STRING, nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("reviewer_model", STRING, nullable=True),
        sa.Column("pedagogy_score", sa.Double(), nullable=True),
        sa.Column("accuracy_score", sa.Double(), nullable=True),
        sa.Column("safety_score", sa.Double(), nullable=True),
        sa.Column("alignment_score", sa.Double(), nullable=True),
        sa.Column("is_passed", sa.Boolean(), nullable=True),
        sa.Column("feedback_details", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("organization_id", STRING, nullable=False),
        sa.ForeignKeyConstraint(
            ["activity_id"],
            ["cf_draft_activities.id"],
            name=op.f("fk_ops_ai_quality_reviews_activity_id"),
        ),
        sa.ForeignKeyConstraint(
            ["workflow_id"],
            ["cf_productions.id"],
            name=op.f("fk_ops_ai_quality_reviews_workflow_id"),
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_ops_ai_quality_reviews")),
    )
    with op.batch_alter_table("ops_ai_quality_reviews", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_ops_ai_quality_reviews_workflow_id"), ["workflow_id"], unique=False
        )


def downgrade() -> None:
    raise NotImplementedError("There is no schema before this one.")
