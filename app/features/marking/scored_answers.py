"""Reads the answers of many submissions with their scores, for item analysis.

Most students give an answer that someone else gave too, with the same score. It is read only once.
"""

from collections import defaultdict
from collections.abc import Mapping
from math import isclose
from typing import Any

from msgspec import Raw, json
from sqlalchemy import Text, select, type_coerce

from app.attempts.grading import BLANK
from app.attempts.models import Grades, Submission
from app.courses.quizzes.papers import Paper
from engines.grading import Response
from engines.item_analysis import Scored, ScoredAnswers

# What `scored_answers` needs of each submission. Documents stay text, to be compared quickly.
SHEETS = select(
    Submission.id,
    Submission.student_id,
    Submission.seed,
    Submission.paper_id,
    Submission.locale,
    type_coerce(Submission.responses, Text).label("responses"),
    type_coerce(Submission.grades, Text).label("grades"),
)

_split = json.Decoder(dict[str, Raw]).decode
_decode_response = json.Decoder(Response).decode
_decode_grades = json.Decoder(Grades).decode

# The answers to one question, by their text and score. None is left out of the analysis.
Known = dict[tuple[bytes, float | None], Scored | None]


def scored_answers(
    sheets: list[Any], taken: Mapping[str, Paper], now: Paper
) -> list[ScoredAnswers]:
    """The answers on each row of `SHEETS`, in the current points of the paper `now`.

    `taken` has the rows' papers by id.
    """
    return list(map(_Reader(taken, now).read, sheets))


class _Reader:
    def __init__(self, taken: Mapping[str, Paper], now: Paper) -> None:
        self.taken, self.now = taken, now
        # By a question's version, its points and a locale.
        self.answers: defaultdict[Any, Known] = defaultdict(dict)
        self.by_paper: dict[tuple[str, str], dict[str, Known]] = {}

    def read(self, sheet: Any) -> ScoredAnswers:
        paper, answers = self.taken[sheet.paper_id], {}
        given, grades = _split(sheet.responses), _decode_grades(sheet.grades)
        for id, known in self._known(paper, sheet.locale).items():
            text, score = key = bytes(given.get(id, b"")), grades[id].score
            if (scored := known.get(key)) is None:
                response = _decode_response(text) if text else BLANK
                scored = self._scored(id, response, score, paper, sheet)
                if not paper.questions[id].varies:
                    known[key] = scored
            if scored:
                answers[id] = scored
        return answers

    def _known(self, paper: Paper, locale: str) -> dict[str, Known]:
        """The answers that have been read so far, for each question of a paper."""
        if (paper.id, locale) not in self.by_paper:
            self.by_paper[paper.id, locale] = {
                id: self.answers[version.id, paper.points[id], locale]
                for id, version in paper.versions.items()
            }
        return self.by_paper[paper.id, locale]

    def _scored(
        self, id: str, response: Response, score: float | None, old: Paper, sheet: Any
    ) -> Scored | None:
        """The score in current points. A question that was voided only at the time is left out."""
        now = self.now
        if score is None or id not in now.questions:
            return None
        if old.questions[id].voided and not now.questions[id].voided:
            return None
        if old.points[id] != now.points[id]:
            score = score / old.points[id] * now.points[id]
        is_edited = old.versions[id].id != now.versions[id].id
        today = _score_now(id, response, old, now, sheet) if is_edited else None
        return Scored(response, score, sheet.locale, today)


def _score_now(id: str, response: Response, taken: Paper, now: Paper, sheet: Any) -> float | None:
    """The score by the current key. None if the old key gave the same share of the points."""
    if not now.questions[id].can_regrade(taken.questions[id], sheet.seed):
        return None
    before, question = (paper.question_for(id, sheet.seed) for paper in (taken, now))
    old = before.grade(response, sheet.locale).score
    new = question.grade(question.convert_response(response, before), sheet.locale).score
    if old is None or new is None:
        return None
    return None if isclose(old / before.points, new / question.points, abs_tol=1e-6) else float(new)
