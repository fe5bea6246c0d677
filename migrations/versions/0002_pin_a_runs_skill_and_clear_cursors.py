"""Pin a production run's skill, mark reviewed package versions as drafts, and clear old cursors"""

import json

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

STRING = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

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
CONTEXTS_WITH_CURSORS = """
    SELECT c.workflow_id, c.organization_id, c.context_json FROM ops_workflow_context c
    JOIN ops_workflows w ON w.id = c.workflow_id
    WHERE w.workflow_type IN ('regrade', 'model_update')
"""
NEAREST_USER = "SELECT max(id) FROM iam_users WHERE organization_id = :owner AND id <= :id"


def upgrade() -> None:
    _pin_skills()
    op.execute(REVIEWED_VERSIONS)
    _move_cursors_off_erased_learners()


def downgrade() -> None:
    op.execute(
        "UPDATE cur_knowledge_package_versions SET status = 'accepted' WHERE status = 'draft'"
    )
    with op.batch_alter_table("cf_productions") as table:
        table.drop_column("skill_id")


def _pin_skills() -> None:
    """An open run's questions tell which skill it began with, if its package has moved since."""
    db = op.get_bind()
    op.add_column("cf_productions", sa.Column("skill_id", STRING))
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


def _move_cursors_off_erased_learners() -> None:
    db = op.get_bind()
    store = sa.text("UPDATE ops_workflow_context SET context_json = :json WHERE workflow_id = :id")
    for workflow_id, owner, stored in db.execute(sa.text(CONTEXTS_WITH_CURSORS)).all():
        context = json.loads(stored)
        if not (cursor := context.get("after")):
            continue
        student_id = cursor if isinstance(cursor, str) else cursor[0]
        nearest = db.scalar(sa.text(NEAREST_USER), {"owner": owner, "id": student_id}) or ""
        if nearest != student_id:
            context["after"] = nearest if isinstance(cursor, str) else [nearest]
            db.execute(store, {"id": workflow_id, "json": json.dumps(context)})
