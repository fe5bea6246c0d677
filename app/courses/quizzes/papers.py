"""A paper is the list of question versions that a student got. It never changes, so it is cached.

Drawn papers are all different, so the costly part, a built question, is cached by its version.
"""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, Self

from sqlalchemy import select

from app.core.cache import ImmutableByKey
from app.core.collections import grouped
from app.core.prepared import Prepared
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.quizzes.models import Kept, QuestionVersion, QuizPaper
from engines.grading import Question, build_question, total
from engines.seeds import random_number

PAPERS = Prepared(
    select(QuizPaper.id, QuizPaper.version_ids, QuizPaper.drawn, QuizPaper.shuffled)
    .add_columns(QuizPaper.kept)
    .where(in_list(QuizPaper.id, "ids"))
)
FORMS = Prepared(
    select(QuestionVersion.id, QuestionVersion.version, QuestionVersion.form).where(
        in_list(QuestionVersion.id, "ids")
    )
)


class PaperRow(NamedTuple):
    """A paper as it is stored."""

    version_ids: list[str]
    # What each drawn question is worth, by question id. The others have their own points.
    drawn: Mapping[str, float] | None = None
    # Whether each attempt gets the questions in an order of its own.
    shuffled: bool = False
    # By question id, for those that kept their version in a regrade. See `renewal`.
    kept: Mapping[str, Kept] | None = None

    @property
    def id(self) -> str:
        words = [*self.version_ids, *(f"{id}={float(n)}" for id, n in (self.drawn or {}).items())]
        words += ["shuffled"] * self.shuffled
        words += [f"{id}<{later.number}" for id, later in sorted((self.kept or {}).items())]
        return hashlib.sha256(" ".join(words).encode()).hexdigest()[:20]


class _Use(NamedTuple):
    """A version as a paper uses it. Its points and voiding are None where they are its own."""

    version_id: str
    points: float | None = None
    voided: bool | None = None


class Version(NamedTuple):
    number: int
    id: str
    question: Question


@dataclass(frozen=True)
class Paper:
    id: str
    row: PaperRow
    # All by question id. Only `questions` is reordered for an attempt.
    versions: dict[str, Version]
    questions: dict[str, Question]
    points: dict[str, float]
    max_score: float

    @classmethod
    def of(cls, row: PaperRow, versions: Iterable[Version]) -> Self:
        by_question = {version.question.id: version for version in versions}
        questions = {id: version.question for id, version in by_question.items()}
        points = {id: float(question.points) for id, question in questions.items()}
        return cls(row.id, row, by_question, questions, points, total(points.values()))

    def for_seed(self, seed: int | None) -> "Paper":
        """The paper as one attempt has it: in its order, with its values for the variables."""
        paper = self.with_values(seed)
        if seed is None or not self.row.shuffled:
            return paper
        groups = list(grouped(self.questions.values(), lambda one: one.passage or one).values())
        groups.sort(key=lambda group: random_number(seed, f"order {group[0].id}"))
        ids = (one.id for one in chain.from_iterable(groups))
        return replace(paper, questions={id: paper.questions[id] for id in ids})

    def with_values(self, seed: int | None) -> "Paper":
        """Like `for_seed`, when the order does not matter."""
        if seed is None or not self._varies:
            return self
        return replace(self, questions={id: q.instance(seed) for id, q in self.questions.items()})

    def for_student(self, seed: int | None) -> list[dict[str, Any]]:
        """The questions as the attempt with this seed shows them, without their keys."""
        return [question.for_student(seed) for question in self.for_seed(seed).questions.values()]

    def question_for(self, question_id: str, seed: int | None) -> Question:
        """Like `for_seed`, when only one question is needed."""
        question = self.questions[question_id]
        return question if seed is None else question.instance(seed)

    @cached_property
    def _varies(self) -> bool:
        return any(question.varies for question in self.questions.values())


def load_paper(db: Db, paper_id: str) -> Paper:
    return load_papers(db, [paper_id])[paper_id]


def load_paper_rows(db: Db, paper_ids: Iterable[str]) -> dict[str, PaperRow]:
    """Papers without their questions, which is much cheaper than `load_papers`."""
    return {id: PaperRow(*fields) for id, *fields in db.run(PAPERS, ids=list(paper_ids))}


def build_papers(db: Db, rows: Sequence[PaperRow]) -> list[Paper]:
    own = _versions(db, (_Use(id) for row in rows for id in row.version_ids))
    keys = [[_use(row, own[_Use(id)]) for id in row.version_ids] for row in rows]
    found = own | _versions(db, set(chain.from_iterable(keys)) - own.keys())
    return [Paper.of(row, map(found.__getitem__, of)) for row, of in zip(rows, keys, strict=True)]


def store_papers(db: Db, rows: Iterable[PaperRow]) -> None:
    """In id order, so that two transactions which store the same papers cannot deadlock."""
    by_id = {row.id: row._replace(drawn=row.drawn or None) for row in rows}
    db.insert_missing(QuizPaper, [{"id": id, **by_id[id]._asdict()} for id in sorted(by_id)])


def _use(row: PaperRow, version: Version) -> _Use:
    question = version.question
    points = row.drawn.get(question.id) if row.drawn else None
    later = row.kept.get(question.id) if row.kept else None
    return _Use(
        version.id,
        None if points == float(question.points) else points,
        later.voided if later and later.voided != question.voided else None,
    )


def _load_versions(db: Db, uses: list[_Use]) -> dict[_Use, Version]:
    rows = {row.id: row for row in db.run(FORMS, ids=[use.version_id for use in uses])}
    versions = {}
    for use in uses:
        row, changes = rows[use.version_id], {"points": use.points, "voided": use.voided}
        form = row.form | {name: value for name, value in changes.items() if value is not None}
        versions[use] = Version(row.version, row.id, build_question(form))
    return versions


def _load_papers(db: Db, ids: list[str]) -> dict[str, Paper]:
    rows = load_paper_rows(db, ids)
    return dict(zip(rows, build_papers(db, list(rows.values())), strict=True))


def _size(paper: Paper) -> int:
    """Drawn questions count for little, since many papers share those of one pool."""
    drawn = len(paper.row.drawn or ())
    return 1 + len(paper.questions) - drawn + drawn // 10


_versions = ImmutableByKey(_load_versions, 20_000)
load_papers = ImmutableByKey(_load_papers, 20_000, size=_size)
