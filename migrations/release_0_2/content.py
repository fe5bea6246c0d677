"""A content run keeps its skill and its base version, and may fill a skill's shortage."""

import json

import sqlalchemy as sa
from alembic import op

from migrations.release_0_2.schema import (
    DOCUMENT,
    INTEGER,
    ORGANIZATION,
    STRING,
    TIME,
    add_columns,
    create_table,
    flag,
    optional,
    refers,
    refers_by_id,
    required,
)

SKILL_OF_PACKAGE = """
    UPDATE cf_productions SET skill_id = (
        SELECT p.skill_id FROM cur_knowledge_packages p
        WHERE p.id = cf_productions.knowledge_package_id
            AND p.organization_id = cf_productions.organization_id
    )
"""
OPEN_QUIZ_DRAFTS = """
    SELECT d.workflow_id, d.questions FROM cf_draft_activities d
    JOIN cf_productions p ON p.id = d.workflow_id
    WHERE p.closed_at IS NULL AND d.type = 'quiz'
"""
# A teacher's change that was sent to a review is shown only by the lessons published from it.
REVIEWED_VERSIONS = """
    UPDATE cur_knowledge_package_versions SET status = 'draft'
    WHERE status = 'accepted' AND version_number > 1 AND evolution_reason IS NULL AND EXISTS (
        SELECT 1 FROM cf_productions p
        WHERE p.knowledge_package_id = cur_knowledge_package_versions.knowledge_package_id
            AND p.organization_id = cur_knowledge_package_versions.organization_id
            AND p.version_number = cur_knowledge_package_versions.version_number
    )
"""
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
    add_columns(
        "cf_productions",
        optional("skill_id"),
        required("base_version", INTEGER, fill="1"),
        flag("is_addition"),
    )
    _pin_skills()
    op.execute(REVIEWED_VERSIONS)
    op.execute(BASE_VERSIONS)
    add_columns(
        "cf_draft_activities",
        required("broken", DOCUMENT, fill="[]"),
        required("notes", DOCUMENT, fill="[]"),
        optional("as_edited", DOCUMENT),
    )
    _create_shortages()
    _create_model_quotas()


def _pin_skills() -> None:
    """An open run's questions tell which skill it began with, if its package has moved since."""
    db = op.get_bind()
    op.execute(SKILL_OF_PACKAGE)
    tags: dict[str, list[str]] = {}
    for run_id, questions in db.execute(sa.text(OPEN_QUIZ_DRAFTS)).all():
        for question in json.loads(questions):
            if question.get("skill_id"):
                tags.setdefault(run_id, []).append(question["skill_id"])
    pin = sa.text("UPDATE cf_productions SET skill_id = :skill WHERE id = :id")
    for run_id, skills in tags.items():
        db.execute(pin, {"id": run_id, "skill": max(skills, key=skills.count)})
    with op.batch_alter_table("cf_productions") as table:
        table.alter_column("skill_id", existing_type=STRING, nullable=False)


def _create_shortages() -> None:
    create_table(
        "evd_content_shortages",
        required("skill_id"),
        optional("knowledge_package_id"),
        required("learners", INTEGER),
        required("ran_out", INTEGER),
        required("stuck", INTEGER),
        required("lacks", DOCUMENT),
        required("result"),
        required("reason"),
        optional("production_id"),
        required("analyzed_at", TIME),
        refers_by_id("production_id", "cf_productions"),
        refers("skill_id", "cur_skills"),
        key=["skill_id", ORGANIZATION],
    )


def _create_model_quotas() -> None:
    create_table("ops_llm_limits", optional("daily_limit", INTEGER), key=[ORGANIZATION])
    create_table(
        "ops_llm_days", required("day", TIME), required("calls", INTEGER), key=["day", ORGANIZATION]
    )
