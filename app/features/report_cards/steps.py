"""The workflow that makes a class's report cards, a few students at a time."""

from sqlalchemy import Select, delete, func, select

from app.base.workflows.definition import CURSOR, Outcome, Run, Step, Then, WorkflowType, each
from app.core.runtime import Db
from app.courses.classes.models import ClassMember, SchoolClass
from app.courses.classes.register import select_student_ids
from app.features.report_cards.cards import write_cards
from app.features.report_cards.models import ReportCard

# On SQLite, live work waits for a batch.
CARDS_AT_ONCE = 100


def count_students(db: Db, run: Run) -> Outcome:
    """Count the work, and delete the term's earlier cards so that two sets are never mixed."""
    db.execute(delete(ReportCard).filter_by(class_id=run.trigger_id, term_id=run.input["term_id"]))
    total = db.scalar(select(func.count()).select_from(_students(run).subquery()))
    progress = {"done": 0, "total": total}
    return Outcome(f"Cards to make: {total}.", context={"progress": progress, CURSOR: ""})


def make_cards(db: Db, run: Run) -> Outcome:
    room, term_id = db.need(SchoolClass, run.trigger_id, "class"), run.input["term_id"]
    waiting = _students(run).where(ClassMember.user_id > run.context[CURSOR])
    batch = db.scalars(waiting.order_by(ClassMember.user_id).limit(CARDS_AT_ONCE)).all()
    cards = write_cards(db, room, term_id, batch, run.input["language"])
    rows = [{"student_id": id, "card": card} for id, card in cards.items()]
    db.insert_many(ReportCard, rows, class_id=room.id, term_id=term_id)
    done = run.context["progress"]["done"] + len(cards)
    if len(batch) == CARDS_AT_ONCE:
        progress = {"done": done, "total": max(done, run.context["progress"]["total"])}
        return Outcome(context={"progress": progress, CURSOR: batch[-1]}, then=Then.AGAIN)
    context = {"progress": {"done": done, "total": done}, CURSOR: None}
    return Outcome(f"Cards made: {done}.", context=context, output={"cards": done})


REPORT_GENERATION = WorkflowType(
    "report_generation",
    title="ReportGeneration",
    id_prefix="wf_report_generation",
    steps=(
        Step("Count Students", "report_cards.count", each(count_students), timeout=60),
        Step("Make Report Cards", "report_cards.make", each(make_cards), timeout=60),
    ),
)
WORKFLOWS = (REPORT_GENERATION,)


def _students(run: Run) -> Select[str]:
    return select_student_ids(run.trigger_id)
