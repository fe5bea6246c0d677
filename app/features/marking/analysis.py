"""Item analysis of a quiz, over the submissions that the actor may see."""

from collections.abc import Iterable, Mapping
from operator import attrgetter, itemgetter
from typing import Any

from app.attempts.access import sees_submission
from app.attempts.models import Submission
from app.base.identity.actor import Actor
from app.core.paging import matching
from app.core.runtime import Db
from app.courses.classes.access import need_class, need_part
from app.courses.quizzes.bank import QuestionBank
from app.courses.quizzes.models import Quiz
from app.courses.quizzes.papers import Paper, PaperRow, build_papers, load_papers
from app.courses.syllabus import syllabus_of
from app.features.marking.scored_answers import SHEETS, scored_answers
from engines.analysis_settings import AnalysisSettings
from engines.item_analysis import Analysis, analyse


def analyse_quiz(db: Db, actor: Actor, quiz_id: str, query: Mapping[str, Any]) -> Analysis:
    """Analyse first attempts by default, since students have often seen the keys after one."""
    quiz = need_part(db, actor, Quiz, quiz_id, "quiz")
    if query.get("class_id"):
        need_class(db, actor, query["class_id"])
    sheets = _chosen(db, actor, quiz_id, query)
    paper_ids = [sheet.paper_id for sheet in sheets]
    taken = load_papers(db, paper_ids)
    bank = syllabus_of(db, quiz.course_id).bank
    paper = _as_it_stands(db, bank, quiz_id, taken.values())
    papers = scored_answers(sheets, taken, paper)
    # A drawn question counts in a student's total, unless some of its answers await marking.
    drawn = set(paper.row.drawn or ())
    for paper_id, answers in zip(paper_ids, papers, strict=True) if drawn else ():
        asked = taken[paper_id].questions
        drawn -= {id for id in asked.keys() - answers.keys() if not asked[id].voided}
    questions = [one for one in paper.questions.values() if one.id in bank.questions]
    return analyse(questions, papers, db.settings.of(AnalysisSettings), drawn)


def _as_it_stands(db: Db, bank: QuestionBank, quiz_id: str, taken: Iterable[Paper]) -> Paper:
    """The questions that the quiz lists, and then those that were drawn, in current versions.

    A drawn question that was retired since comes last, because it is part of its students' totals.
    """
    listed = dict.fromkeys(bank.listed(quiz_id))
    worth: dict[str, float] = {}
    retired: dict[str, str] = {}
    for paper in sorted(taken, key=attrgetter("id")):
        own = paper.row.drawn or {}
        worth |= own
        retired |= {id: paper.versions[id].id for id in own if id not in bank.questions}
    drawn = [id for id in bank.questions if id in worth and id not in listed]
    versions = [*(bank.questions[id].version_id for id in (*listed, *drawn)), *retired.values()]
    return build_papers(db, [PaperRow(versions, {id: worth[id] for id in (*drawn, *retired)})])[0]


def _chosen(db: Db, actor: Actor, quiz_id: str, query: Mapping[str, Any]) -> list[Any]:
    """The rows of `SHEETS` to analyse, oldest first."""
    graded = SHEETS.where(Submission.quiz_id == quiz_id, Submission.score.is_not(None))
    graded = graded.where(sees_submission(actor), *matching(Submission, query, "class_id"))
    rows = sorted(db.execute(graded).all(), key=itemgetter(0))
    attempts = query.get("attempts", "first")
    if attempts == "all":
        return rows
    # Ids sort by time, and the dictionary keeps each student's last row in this order.
    by_student = {row[1]: row for row in (reversed(rows) if attempts == "first" else rows)}
    return sorted(by_student.values(), key=itemgetter(0))
