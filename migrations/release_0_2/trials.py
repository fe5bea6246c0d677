"""A revision is tried on half of the learners. Before and after no longer give a verdict."""

from alembic import op

from migrations.release_0_2.schema import (
    BOOLEAN,
    DOCUMENT,
    INTEGER,
    ORGANIZATION,
    TIME,
    add_columns,
    create_table,
    index,
    optional,
    refers,
    refers_by_id,
    required,
)


def upgrade() -> None:
    add_columns("cf_review_decisions", optional("trial", BOOLEAN))
    op.drop_column("evd_revision_effects", "effect")
    _create_trials()
    create_table(
        "cf_split_activities",
        required("activity_id"),
        required("course_id"),
        required("trial_id"),
        required("half"),
        optional("quiz_id"),
        refers("activity_id", "cf_learning_activities"),
        key=["activity_id", ORGANIZATION],
    )
    index("cf_split_activities", "course_id")


def _create_trials() -> None:
    create_table(
        "cf_trials",
        required("id"),
        required("course_id"),
        required("knowledge_package_id"),
        required("skill_id"),
        required("old_activity_ids", DOCUMENT),
        required("new_activity_ids", DOCUMENT),
        required("kinds", DOCUMENT),
        required("digest"),
        required("started_at", TIME),
        required("counted_from", TIME),
        required("counted_until", TIME),
        required("ends_at", TIME),
        optional("finishing", DOCUMENT),
        optional("score", DOCUMENT),
        required("in_progress", INTEGER),
        optional("analyzed_at", TIME),
        required("status"),
        optional("kept"),
        optional("reason"),
        optional("stopped_by"),
        optional("ended_at", TIME),
        refers_by_id("id", "cf_productions"),
        key=["id"],
    )
    index("cf_trials", "course_id")
