"""The query for the current version of each question, in its JSON form."""

from sqlalchemy import select

from app.courses.quizzes.models import Question, QuestionVersion

MAX_QUESTIONS = 10_000


CURRENT_FORMS = (
    select(Question.id, Question.quiz_id, Question.version, QuestionVersion.form)
    .join_from(Question, QuestionVersion, QuestionVersion.id == Question.version_id)
    .order_by(Question.position)
)
