"""Finds a learner's rows. Any table with a column in `LINKS` is included, so none is forgotten."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Table, select

from app.attempts.models import Submission
from app.base.identity.models import User
from app.base.workflows.models import Workflow, WorkflowContext, WorkflowLog, WorkflowStep
from app.core.features import load_models
from app.core.runtime import Db
from app.core.sql import in_list
from app.core.tables import Base

# In order of preference, since a table may have several.
LINKS = ("student_id", "user_id", "submission_id")
# Tables that are linked another way: (their column, the key in `keys_of` that it matches).
OTHERS = {
    User: ("id", "user_id"),
    Workflow: ("id", "workflow_id"),
    **dict.fromkeys((WorkflowStep, WorkflowLog, WorkflowContext), ("workflow_id", "workflow_id")),
}


@dataclass(frozen=True)
class PersonalTable:
    model: Any
    table: Table
    column_name: str
    link: str

    def of(self, keys: dict[str, list[str]]) -> ColumnElement[bool]:
        return in_list(getattr(self.model, self.column_name), keys[self.link])


def personal_tables() -> list[PersonalTable]:
    """List the tables that hold learners' data, each after those that it refers to."""
    load_models()
    models = {mapper.local_table: mapper.class_ for mapper in Base.registry.mappers}
    found = []
    for table in Base.metadata.sorted_tables:
        model = models[table]
        linked = next(((name, name) for name in LINKS if name in table.columns), None)
        if column_and_link := OTHERS.get(model, linked):
            found.append(PersonalTable(model, table, *column_and_link))
    return found


def keys_of(db: Db, student_id: str) -> dict[str, list[str]]:
    """The values that each link has in this learner's rows."""
    own = select(Submission.id, Submission.workflow_id).filter_by(student_id=student_id)
    submissions = db.execute(own).all()
    return {
        "student_id": [student_id],
        "user_id": [student_id],
        "submission_id": [row.id for row in submissions],
        "workflow_id": [row.workflow_id for row in submissions],
    }
