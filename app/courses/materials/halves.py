"""Which half of a trial a learner is in, and so which activities and quizzes are hidden from them.

The half follows from the two ids alone. So it never changes, needs no statement, and leaves
nothing about the learner to store or erase.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

from sqlalchemy import ColumnElement, select

from app.core.runtime import Db
from app.courses.materials.models import SplitActivity
from engines.library import Activity
from engines.seeds import random_below


class Half(StrEnum):
    OLD = "old"
    NEW = "new"


def half_of(trial_id: str, student_id: str) -> Half:
    return Half.NEW if random_below(2, 0, f"{trial_id}/{student_id}") else Half.OLD


class Split(NamedTuple):
    """One activity of a running trial. See `SplitActivity`."""

    activity_id: str
    trial_id: str
    half: str
    quiz_id: str | None


@dataclass(frozen=True)
class Halves:
    splits: list[Split]

    @cached_property
    def by_quiz(self) -> dict[str, Split]:
        return {one.quiz_id: one for one in self.splits if one.quiz_id}

    @cached_property
    def new_quiz_ids(self) -> frozenset[str]:
        return frozenset(id for id, one in self.by_quiz.items() if one.half == Half.NEW)

    @cached_property
    def new_activity_ids(self) -> set[str]:
        return {one.activity_id for one in self.splits if one.half == Half.NEW}

    def hidden_activity_ids(self, student_id: str) -> set[str]:
        own = {id: half_of(id, student_id) for id in {one.trial_id for one in self.splits}}
        return {one.activity_id for one in self.splits if one.half != own[one.trial_id]}

    def hides_quiz(self, quiz_id: str, student_id: str) -> bool:
        split = self.by_quiz.get(quiz_id)
        return split is not None and split.half != half_of(split.trial_id, student_id)

    def ranked_alike(self, activities: Sequence[Activity]) -> list[Activity]:
        """Give both versions the same place among the course's activities, and no completion rate.

        Recommendations go by these. If one version were offered sooner than the other, different
        learners would open it, and the trial would compare the learners instead of the lessons.
        """
        trial_ids = {one.activity_id: one.trial_id for one in self.splits}
        places: dict[tuple[str, bool], int] = {}
        placed = []
        for place, activity in enumerate(activities):
            if trial_id := trial_ids.get(activity.id or ""):
                shared = places.setdefault((trial_id, activity.quiz_id is None), place)
                placed.append((shared, replace(activity, completion_rate=None)))
            else:
                placed.append((place, activity))
        return [activity for _, activity in sorted(placed, key=itemgetter(0))]

    def with_quizzes(self, quiz_ids: Collection[str]) -> "Halves":
        """The same halves, but with every other quiz open to both."""
        return Halves(
            [one if one.quiz_id in quiz_ids else one._replace(quiz_id=None) for one in self.splits]
        )


def load_halves(db: Db, which: ColumnElement[bool]) -> Halves:
    rows = select(*(getattr(SplitActivity, name) for name in Split._fields)).where(which)
    return Halves([Split(*row) for row in db.execute(rows)])
