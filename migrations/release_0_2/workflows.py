"""A workflow stores the name of its next step, and no cursor names an erased learner."""

import json

import sqlalchemy as sa
from alembic import op

from migrations.release_0_2.schema import (
    add_columns,
    optional,
)

# Release 0.1.0 stored an index into these steps. After the last one, the name is NULL.
STEPS = {
    "evidence_processing": (
        "Grade Submission",
        "Process Evidence",
        "Calculate Mastery",
        "Run Gap Diagnosis",
        "Generate Recommendation",
    ),
    "content_review": (
        "Generate Draft Content",
        "AI Quality Review",
        "Set Waiting Human Review State",
        "Publish Activities",
    ),
    "content_evolution": (
        "Aggregate Learner Telemetry",
        "Evaluate Quality Thresholds",
        "Evolve K-Pack",
    ),
    "regrade": ("Find Submissions", "Regrade Submissions"),
    "model_update": ("Calibrate Course", "Replay Learners"),
}
WORKFLOWS = sa.table("ops_workflows", *map(sa.column, ("workflow_type", "step", "next_step")))
CONTEXTS_WITH_CURSORS = """
    SELECT c.workflow_id, c.organization_id, c.context_json FROM ops_workflow_context c
    JOIN ops_workflows w ON w.id = c.workflow_id
    WHERE w.workflow_type IN ('regrade', 'model_update')
"""
NEAREST_USER = "SELECT max(id) FROM iam_users WHERE organization_id = :owner AND id <= :id"


def upgrade() -> None:
    _name_next_steps()
    _move_cursors_off_erased_learners()


def _name_next_steps() -> None:
    add_columns("ops_workflows", optional("next_step"))
    for type_name, names in STEPS.items():
        op.execute(
            WORKFLOWS.update()
            .where(WORKFLOWS.c.workflow_type == type_name, WORKFLOWS.c.step < len(names))
            .values(next_step=sa.case(dict(enumerate(names)), value=WORKFLOWS.c.step))
        )
    op.drop_column("ops_workflows", "step")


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
