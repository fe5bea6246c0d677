"""Merges a file's questions with the stored ones, keeping what was changed here."""

import json
from collections.abc import Container, Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Select, select

from app.base.files.basics import Remark, quoted
from app.core.runtime import Db
from app.core.sql import in_list
from app.courses.quizzes.forms import CURRENT_FORMS, LISTED_FORMS
from app.courses.quizzes.models import Question, QuestionVersion, QuizSlot
from app.features.exchange.banks.entries import BANK_TYPES, Form
from app.features.exchange.copied_questions import EarlierForms
from app.features.exchange.ids import stable_id
from app.features.exchange.models import ImportedQuestion
from app.features.exchange.recognition import id_in, recognise, with_key
from engines.messages import Message

RETIRED = Message("import_question_retired", "It was retired here, and stays so.")
EDIT_KEPT = Message("import_edit_stands", "It was edited here, and the edit stands.")
FIX_KEPT = Message(
    "import_fix_stands",
    "The file has it as it was before a correction, and the correction stands. To undo that, "
    "import with the quiz's title.",
)
IN_BANK = Message("import_in_bank", "The bank has it already.")


class StoredQuestion(NamedTuple):
    quiz_id: str
    """Empty for a question that was imported into the bank alone."""
    form: Form
    retired: bool
    digest: str | None


class Merge:
    """Each of the file's questions, as it is to be saved."""

    def __init__(self, questions: Sequence[Form], source_ids: Mapping[str, str]) -> None:
        self._source_ids = source_ids
        self._read = {stable_id("d", json.dumps(one, sort_keys=True)): one for one in questions}
        self.stored: dict[str, StoredQuestion] = {}
        self.recognised: list[Form] = []
        self.saved: dict[str, Form] = {}
        """By the id that each had in the file's bank."""
        self.digests: list[Form] = []
        self.notes: list[Remark] = []
        self._edited_before_copy: set[str] = set()

    def match_in_quizzes(self, db: Db, course_id: str, origin: str, quiz_ids: list[str]) -> None:
        for quiz_id in quiz_ids:
            self._load(db, LISTED_FORMS.where(QuizSlot.quiz_id == quiz_id), quiz_id)
        self._recognise(db, course_id, origin)

    def match_in_bank(self, db: Db, course_id: str, origin: str) -> None:
        """Match by id: that of an earlier import from `origin`, or one that the file names."""
        ids = [id_in(origin, question) for question in self._read.values()]
        ids += [self._source_ids[question["id"]] for question in self._read.values()]
        own = CURRENT_FORMS.where(Question.course_id == course_id)
        self._load(db, own.where(in_list(Question.id, ids)), "")
        self._recognise(db, course_id, origin)

    def merge(self, outdated: Container[str] = (), in_bank: Container[Hashable] = ()) -> None:
        """Note each question whose stored version is kept."""
        for (digest, read), question in zip(self._read.items(), self.recognised, strict=True):
            before = self.stored.get(id := question["id"])
            if before.retired if before else in_bank and _identity(question) in in_bank:
                self.notes.append(_remark(question, RETIRED if before else IN_BANK))
                continue
            is_as_imported = before and (before.digest == digest or id in self._edited_before_copy)
            if before and is_as_imported and before.form != question:
                self.notes.append(_remark(question, EDIT_KEPT))
                question = before.form
            elif before and id in outdated:
                self.notes.append(_remark(question, FIX_KEPT))
                question, digest = before.form, before.digest or digest
            self.saved[read["id"]] = question
            self.digests.append({"question_id": id, "digest": digest})

    def outdated(self, db: Db) -> set[str]:
        """The ids of the questions that would get back the key of one of their earlier versions."""
        changed = {
            new["id"]: with_key(new)
            for new in self.recognised
            if (old := self.stored.get(new["id"])) and old.form is not new
            if with_key(old.form) != with_key(new)
        }
        versions = select(QuestionVersion.question_id, QuestionVersion.form)
        earlier = db.execute(versions.where(in_list(QuestionVersion.question_id, changed)))
        return {id for id, form in earlier if with_key(form) == changed[id]}

    def _load(self, db: Db, forms: Select[*tuple[Any, ...]], quiz_id: str) -> None:
        """A question that equals the file's copy shares that object's parts, which saves memory."""
        rows = forms.add_columns(Question.retired, ImportedQuestion.digest)
        for row in db.execute(rows.outerjoin_from(Question, ImportedQuestion)):
            copy = self._read.get(row.digest or "", {}) | {"id": row.id}
            form = copy if copy == row.form else row.form
            self.stored[row.id] = StoredQuestion(quiz_id, form, row.retired, row.digest)

    def _recognise(self, db: Db, course_id: str, origin: str) -> None:
        """Questions in use come first, so that they match before retired copies."""
        in_order = sorted(self.stored.items(), key=lambda pair: pair[1].retired)
        forms = {id: row.form for id, row in in_order}
        earlier = EarlierForms(db, course_id, forms)
        read, source_ids = list(self._read.values()), dict(self._source_ids)
        for one in read:
            if source_ids[one["id"]] not in forms and (id := earlier.id_of(one)):
                source_ids[one["id"]] = id
        self.recognised = recognise(origin, read, source_ids, forms)
        self._edited_before_copy = {
            new["id"]
            for new in self.recognised
            if (old := self.stored.get(new["id"])) and not old.digest
            if earlier.is_edited_since(old.form, new)
        }


def identities_in_bank(db: Db, course_id: str) -> set[Hashable]:
    rows = db.execute(CURRENT_FORMS.where(Question.course_id == course_id, ~Question.retired))
    return {_identity(row.form) for row in rows}


def _identity(question: Form) -> Hashable:
    """Equal for questions that ask the same, about the same passage, with the same key."""
    has_known_key = question["type"] in BANK_TYPES
    key = None if has_known_key else question.get("answers")
    return stable_id("k", repr((with_key(question), question.get("passage"), key)))


def _remark(question: Form, reason: Message) -> Remark:
    name = quoted(question.get("title") or question["text"])
    return Remark(Message("import_question", "question {name}", name=name), reason)
