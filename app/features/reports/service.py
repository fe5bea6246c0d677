"""A class's mastery and gaps, read from its learners' states as they are now."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from operator import attrgetter
from statistics import fmean
from typing import Any, NamedTuple

from app.base.identity.actor import Actor
from app.core.paging import paginate_list
from app.core.runtime import Db
from app.courses.classes.access import need_class
from app.courses.classes.register import student_names
from app.courses.syllabus import Syllabus, syllabus_of
from app.learners.store import Learner, each_learner
from engines.diagnosis import Findings, examine
from engines.learner import LearnerState
from engines.mastery import NOT_ENOUGH_EVIDENCE, MasteryRules


@dataclass(slots=True)
class GridCell:
    mastery: float
    evidence_count: int
    status: str
    is_gap: bool

    @property
    def is_known(self) -> bool:
        return self.status != NOT_ENOUGH_EVIDENCE


@dataclass(slots=True)
class GridRow:
    student_id: str
    name: str
    # By skill id, where there is evidence.
    skills: dict[str, GridCell]
    root_gaps: list[str]


@dataclass(slots=True)
class GridColumn:
    """Its figures are over the students who have enough evidence."""

    skill_id: str
    name: str
    students_assessed: int
    students_mastered: int
    mean_mastery: float | None
    has_material: bool


@dataclass(slots=True)
class MasteryGrid:
    """`skills` are in course order and cover the whole class, whichever rows `items` holds."""

    class_id: str
    course_id: str
    skills: list[GridColumn]
    items: list[GridRow]
    total: int
    next: str | None


@dataclass(slots=True)
class StuckStudent:
    student_id: str
    name: str
    mastery: float
    blocks: list[str]


@dataclass(slots=True)
class GapGroup:
    skill_id: str
    name: str
    has_material: bool
    students: list[StuckStudent]


@dataclass(slots=True)
class MissingMaterial:
    skill_id: str
    name: str
    has_lesson: bool
    has_quiz: bool
    students_with_gap: int


class StudentState(NamedTuple):
    student_id: str
    name: str
    state: LearnerState
    found: Findings


def mastery_grid(
    db: Db,
    actor: Actor,
    class_id: str,
    query: Mapping[str, Any] | None = None,
    *,
    gaps: bool = True,
) -> MasteryGrid:
    """Students by skills. With no `limit` in `query`, every student, as in the register.

    Without `gaps`, which take most of the time, no row has any.
    """
    syllabus, members = _class(db, actor, class_id, gaps)
    rules, rows = db.settings.of(MasteryRules), []
    assessed: dict[str, list[float]] = {skill_id: [] for skill_id in syllabus.skill_names}
    for student_id, name, state, found in members:
        cells, gap_ids = {}, set(found.skill_ids)
        for skill_id, skill in state.skills.items():
            if skill_id in assessed:
                status, is_gap = skill.status(rules), skill_id in gap_ids
                cells[skill_id] = GridCell(skill.mastery, skill.evidence_count, status, is_gap)
                if skill.is_known(rules):
                    assessed[skill_id].append(skill.mastery)
        rows.append(
            GridRow(student_id, name, cells, [gap.skill_id for gap in found.gaps(only_roots=True)])
        )
    columns = [
        GridColumn(
            skill_id,
            syllabus.skill_names[skill_id],
            len(masteries),
            sum(mastery >= rules.mastery_threshold for mastery in masteries),
            round(fmean(masteries), 4) if masteries else None,
            skill_id in syllabus.library.by_skill,
        )
        for skill_id, masteries in assessed.items()
    ]
    page = paginate_list(rows, attrgetter("student_id"), query or {})
    return MasteryGrid(class_id, syllabus.course_id, columns, page.items, page.total, page.next)


def gap_groups(db: Db, actor: Actor, class_id: str) -> list[GapGroup]:
    """Who is stuck on what: the largest group first, and in each the weakest student first."""
    syllabus, members = _class(db, actor, class_id)
    stuck: dict[str, list[StuckStudent]] = {skill_id: [] for skill_id in syllabus.skill_names}
    for student_id, name, _, found in members:
        for root in found.gaps(only_roots=True):
            stuck[root.skill_id].append(StuckStudent(student_id, name, root.mastery, root.blocks))
    groups = [
        GapGroup(
            skill_id,
            syllabus.skill_names[skill_id],
            skill_id in syllabus.library.by_skill,
            sorted(students, key=attrgetter("mastery")),
        )
        for skill_id, students in stuck.items()
        if students
    ]
    return sorted(groups, key=lambda group: -len(group.students))


def missing_material(db: Db, actor: Actor, class_id: str) -> list[MissingMaterial]:
    """Skills with no lesson or no quiz to recommend, those that most students need first."""
    syllabus, members = _class(db, actor, class_id)
    need = Counter(skill_id for member in members for skill_id in member.found.skill_ids)
    found = []
    for skill_id, name in syllabus.skill_names.items():
        is_quiz = {bool(each.quiz_id) for each in syllabus.library.by_skill.get(skill_id, ())}
        has_lesson, has_quiz = False in is_quiz, True in is_quiz
        if not (has_lesson and has_quiz):
            found.append(MissingMaterial(skill_id, name, has_lesson, has_quiz, need[skill_id]))
    return sorted(found, key=lambda skill: -skill.students_with_gap)


def _class(
    db: Db, actor: Actor, class_id: str, gaps: bool = True
) -> tuple[Syllabus, Iterator[StudentState]]:
    course_id = need_class(db, actor, class_id).course_id
    syllabus, rules = syllabus_of(db, course_id), db.settings.of(MasteryRules)
    names = student_names(db, class_id)

    def student(one: Learner) -> StudentState:
        state = one.with_carried(syllabus.graph, rules)
        found = examine(state if gaps else LearnerState(), syllabus.graph, rules)
        return StudentState(one.student_id, names[one.student_id], state, found)

    return syllabus, map(student, each_learner(db, ((id, course_id) for id in names)))
