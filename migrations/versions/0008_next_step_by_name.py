"""A workflow stores the name of its next step, and not its index"""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

STRING = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
# The steps as they are in this revision. After the last one, the name is NULL.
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
    "quiz_release": ("Update Learners",),
}
workflows = sa.table("ops_workflows", *map(sa.column, ("workflow_type", "step", "next_step")))


def upgrade() -> None:
    op.add_column("ops_workflows", sa.Column("next_step", STRING, nullable=True))
    for type_name, names in STEPS.items():
        op.execute(
            workflows.update()
            .where(workflows.c.workflow_type == type_name, workflows.c.step < len(names))
            .values(next_step=sa.case(dict(enumerate(names)), value=workflows.c.step))
        )
    op.drop_column("ops_workflows", "step")


def downgrade() -> None:
    op.add_column(
        "ops_workflows", sa.Column("step", sa.Integer(), server_default="0", nullable=False)
    )
    for type_name, names in STEPS.items():
        indexes = {name: index for index, name in enumerate(names)}
        op.execute(
            workflows.update()
            .where(workflows.c.workflow_type == type_name)
            .values(step=sa.case(indexes, value=workflows.c.next_step, else_=len(names)))
        )
    op.drop_column("ops_workflows", "next_step")
