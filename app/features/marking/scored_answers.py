"""Reads the answers of many submissions with their scores, for item analysis.

Most students give an answer that someone else gave too, and it got the same score. So stored scores
are read only for a submission that has a new answer, a teacher's mark or its own variables, or
whose total is not the sum of the scores that are known.
"""

from collections import defaultdict
from collections.abc import Mapping, Set
from math import isclose
from typing import Any

from msgspec import Raw, Struct, json
from sqlalchemy import Text, select, type_coerce

from app.attempts.grading import BLANK
from app.attempts.models import Answer, Submission
from app.core.collections import chunked
from app.core.prepared import Prepared
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.quizzes.papers import Paper
from engines.grading import Response
from engines.item_analysis import Scored, ScoredAnswers

# What `scored_answers` needs of each submission. Responses stay text, to be compared quickly.
SHEETS = select(
    Submission.id,
    Submission.student_id,
    Submission.seed,
    Submission.paper_id,
    Submission.locale,
    Submission.score,
    type_coerce(Submission.responses, Text).label("responses"),
)
SCORES = Prepared(
    select(Answer.submission_id, Answer.question_id, Answer.score).where(
        in_list(Answer.submission_id, "ids"), Answer.score.is_not(None)
    )
)
READ_AT_ONCE = 250

_split = json.Decoder(dict[str, Raw]).decode
_decode = json.Decoder(Response).decode


class _Known(Struct, gc=False):
    """One answer to one version of a question."""

    stored_score: float
    # None if it is left out of the analysis.
    scored: Scored | None


def scored_answers(
    db: Db, sheets: list[Any], marked: Set[str], taken: Mapping[str, Paper], now: Paper
) -> list[ScoredAnswers]:
    """The answers on each row of `SHEETS`, in the current points of the paper `now`.

    `marked` has the ids of the submissions with a mark, and `taken` has the rows' papers by id.
    """
    reader = _Reader(taken, now)
    found: list[ScoredAnswers] = []
    for some in chunked(sheets, READ_AT_ONCE):
        recalled = [None if sheet[0] in marked else reader.recall(sheet) for sheet in some]
        unread = [sheet.id for sheet, own in zip(some, recalled, strict=True) if own is None]
        scores: dict[str, dict[str, float]] = {id: {} for id in unread}
        for id, question_id, score in db.run(SCORES, ids=unread) if unread else ():
            scores[id][question_id] = score
        found += [
            reader.read(sheet, scores[sheet.id], sheet.id in marked) if own is None else own
            for sheet, own in zip(some, recalled, strict=True)
        ]
    return found


class _Reader:
    def __init__(self, taken: Mapping[str, Paper], now: Paper) -> None:
        self.taken, self.now = taken, now
        # By a question's version, its points and a locale: the answers so far, by their text.
        self.answers: defaultdict[Any, dict[bytes, _Known]] = defaultdict(dict)
        self.by_paper: dict[tuple[str, str], dict[str, dict[bytes, _Known]]] = {}
        self.sheets: dict[tuple[Any, ...], ScoredAnswers] = {}

    def recall(self, sheet: Any) -> ScoredAnswers | None:
        """The sheet's answers, if all of them have been read on other sheets."""
        content = sheet[3:]
        if same := self.sheets.get(content):
            return same
        paper_id, locale, total, responses = content
        given, answers = _split(responses), {}
        for id, earlier in self._earlier(paper_id, locale).items():
            if (known := earlier.get(bytes(given.get(id, b"")))) is None:
                return None
            total -= known.stored_score
            if known.scored:
                answers[id] = known.scored
        return self.sheets.setdefault(content, answers) if abs(total) < 1e-6 else None

    def read(self, sheet: Any, scores: Mapping[str, float], is_marked: bool) -> ScoredAnswers:
        paper, given, answers = self.taken[sheet.paper_id], _split(sheet.responses), {}
        for id, earlier in self._earlier(paper.id, sheet.locale).items():
            text, score = bytes(given.get(id, b"")), scores.get(id)
            known = earlier.get(text)
            if known is None or known.stored_score != (score or 0) or is_marked:
                response = _decode(text) if text else BLANK
                known = _Known(score or 0, self._scored(id, response, score, paper, sheet))
                if not is_marked and not paper.questions[id].varies:
                    earlier.setdefault(text, known)
            if known.scored:
                answers[id] = known.scored
        return answers

    def _earlier(self, paper_id: str, locale: str) -> dict[str, dict[bytes, _Known]]:
        """The answers that have been read so far, for each question of a paper."""
        if (paper_id, locale) not in self.by_paper:
            paper = self.taken[paper_id]
            self.by_paper[paper_id, locale] = {
                id: self.answers[version.id, paper.points[id], locale]
                for id, version in paper.versions.items()
            }
        return self.by_paper[paper_id, locale]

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
