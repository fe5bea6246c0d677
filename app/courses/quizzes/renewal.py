"""Moves papers to newer versions of their questions, for a regrade.

The newer versions are themselves stored as a paper. No question ever returns to an older version,
so regrades may overlap and end in any order.
"""

from collections.abc import Iterable

from sqlalchemy import select

from app.core.cache import immutable
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.quizzes.models import Kept, QuestionUse, QuestionVersion
from app.courses.quizzes.papers import (
    Paper,
    PaperRow,
    Version,
    build_papers,
    load_paper_rows,
    store_papers,
)

_VERSIONS = select(QuestionVersion.question_id, QuestionVersion.version, QuestionVersion.id)

# By question id: a version's number and its id.
Versions = dict[str, tuple[int, str]]


@immutable(100_000, size=lambda versions: len(versions) + 1)
def versions_on(db: Db, paper_id: str) -> Versions:
    ids = load_paper_rows(db, [paper_id])[paper_id].version_ids
    rows = db.execute(_VERSIONS.where(in_list(QuestionVersion.id, ids)))
    return {question_id: (number, id) for question_id, number, id in rows}


def store_versions(db: Db, versions: Versions) -> str:
    """Returns the paper's id, which `versions_on` takes."""
    store_papers(db, [row := PaperRow(sorted(id for _, id in versions.values()))])
    return row.id


def quizzes_asking(db: Db, question_ids: Iterable[str]) -> list[str]:
    """Every quiz whose papers may hold one of these questions."""
    uses = select(QuestionUse.quiz_id).where(in_list(QuestionUse.question_id, question_ids))
    return list(db.scalars(uses.distinct()))


def renewed(db: Db, paper: Paper, newer: Versions, seed: int | None) -> Paper:
    """The same questions, each at the later of its two versions. The result is not stored.

    If the later one would give the attempt other values, the question stops at the last version
    that does not. It is voided if the later one is, and still has its values if that is undone.
    """
    kept = dict(paper.row.kept or {})
    ids = [
        newer[id][1] if id in newer and newer[id][0] > kept.get(id, own).number else own.id
        for id, own in paper.versions.items()
    ]
    if ids == paper.row.version_ids:
        return paper
    [later] = build_papers(db, [paper.row._replace(version_ids=ids.copy(), kept=None)])
    for place, (id, own) in enumerate(paper.versions.items()):
        new = later.versions[id]
        if not new.question.can_regrade(own.question, seed):
            ids[place] = _last_with_same_values(db, own, new.number, seed)
            kept[id] = Kept(new.number, new.question.voided)
        elif new.id != own.id:
            kept.pop(id, None)
    return build_papers(db, [paper.row._replace(version_ids=ids, kept=kept)])[0] if kept else later


def _last_with_same_values(db: Db, own: Version, below: int, seed: int | None) -> str:
    between = _versions_between(db, own.question.id, own.number, below)
    alike = (one.id for one in between if one.question.can_regrade(own.question, seed))
    return next(alike, own.id)


@immutable(1000, size=lambda versions: len(versions) + 1)
def _versions_between(db: Db, question_id: str, above: int, below: int) -> list[Version]:
    """The latest first."""
    number = QuestionVersion.version
    ids = select(QuestionVersion.id).filter_by(question_id=question_id).order_by(number.desc())
    rows = [PaperRow([id]) for id in db.scalars(ids.where(number > above, number < below))]
    return [paper.versions[question_id] for paper in build_papers(db, rows)]


def has_older_version(paper: Paper, newer: Versions) -> bool:
    return any(own.number < newer[id][0] for id, own in paper.versions.items() if id in newer)


def outdated_papers(db: Db, paper_ids: Iterable[str], newer: Versions) -> set[str]:
    """Those of the papers that `renewed` would change."""
    rows = db.execute(_VERSIONS.where(in_list(QuestionVersion.question_id, newer)))
    older = {id for question_id, number, id in rows if number < newer[question_id][0]}
    papers = load_paper_rows(db, paper_ids)
    return {id for id, row in papers.items() if not older.isdisjoint(row.version_ids)}
