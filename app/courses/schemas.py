import base64
from typing import Any

from marshmallow import ValidationError, fields, validate, validates, validates_schema

from app.core.fields import BaseSchema, Id, Locale, Many, Text, count, one_of
from app.courses.classes.schemas import CourseFilter
from app.courses.quizzes.question_schemas import QuestionField
from app.courses.quizzes.schemas import QuizSchema
from app.courses.quizzes.times import TimeZone
from engines.messages import Message

MAX_COURSE_BYTES = 32 * 1024 * 1024
MAX_PARTS = 20_000
LONGEST_TITLE = 500
LONGEST_NOTE = 5000
LONGEST_PARAGRAPH = 20_000
LONGEST_BODY = 200_000
ACTIVITY_STATUSES = ("active", "draft", "retired")
IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml")


def title(**options: Any) -> Text:
    return Text(LONGEST_TITLE, min_length=1, **options)


def notes(**options: Any) -> Many:
    return Many(Text(LONGEST_NOTE), 100, **options)


def image_bytes(data: str) -> bytes:
    return base64.b64decode("".join(data.split()), validate=True)


class IndicatorSchema(BaseSchema):
    id = Id(required=True)
    name = title(required=True)


class SkillSchema(IndicatorSchema):
    description = Text(LONGEST_NOTE, allow_none=True)
    continues = Id(
        allow_none=True,
        metadata={"description": "The same skill in an earlier course. Its mastery carries over."},
    )
    prerequisites = Many(Id(), 5000)
    indicators = Many(fields.Nested(IndicatorSchema), 1000)
    retired = fields.Boolean()


class MiniConceptSchema(BaseSchema):
    id = Id()
    title = title(required=True)
    description = Text(LONGEST_NOTE)


class ConceptSchema(MiniConceptSchema):
    mini_concepts = Many(fields.Nested(MiniConceptSchema), 20)


class PackageSchema(BaseSchema):
    id = Id(required=True)
    skill_id = Id(required=True)
    title = title(required=True)
    definition = Text(LONGEST_PARAGRAPH, min_length=1, required=True)
    core_principles = notes()
    mental_model = Text(LONGEST_PARAGRAPH)
    visual_analogy = Text(LONGEST_PARAGRAPH)
    examples = notes()
    counter_examples = notes()
    common_misconceptions = notes()
    concepts = Many(fields.Nested(ConceptSchema), 20)
    retired = fields.Boolean()


class ActivitySchema(BaseSchema):
    id = Id(required=True)
    course_id = Id(dump_only=True)
    type = one_of("reading", "video", "quiz", required=True)
    title = title(required=True)
    skill_id = Id(required=True)
    body = Text(LONGEST_BODY, allow_none=True)
    url = Text(2000, allow_none=True, validate=validate.URL(schemes={"http", "https"}))
    quiz_id = Id(allow_none=True)
    expected_seconds = count(1, allow_none=True)
    knowledge_package_id = Id(allow_none=True)
    status = one_of(*ACTIVITY_STATUSES)

    @validates_schema
    def has_its_content(self, activity: dict[str, Any], **_: Any) -> None:
        kind = activity["type"]
        needed = {"reading": ("body", "url"), "video": ("url",), "quiz": ("quiz_id",)}[kind]
        if not any(map(activity.get, needed)):
            problem = Message("activity_needs", "A {type} activity needs this.", type=kind)
            raise ValidationError(problem, needed[0])
        if kind != "quiz" and activity.get("quiz_id"):
            problem = Message("only_quiz_activity", "Only a quiz activity has this.")
            raise ValidationError(problem, "quiz_id")


class ImageSchema(BaseSchema):
    name = Id(required=True)
    media_type = one_of(*IMAGE_TYPES, required=True)
    data = Text(MAX_COURSE_BYTES, required=True, metadata={"contentEncoding": "base64"})

    @validates("data")
    def is_base64(self, value: str, **_: Any) -> None:
        try:
            image_bytes(value)
        except ValueError:
            raise ValidationError(Message("not_base64", "Not base64.")) from None


class CourseSchema(BaseSchema):
    title = title(metadata={"description": "Required for a new course."})
    copy_of = Id(
        load_only=True,
        metadata={"description": "The course whose ids this one reuses. It is usually recognised."},
    )
    locale = Locale()
    time_zone = TimeZone(metadata={"description": "Such as Asia/Ho_Chi_Minh. By default, UTC."})
    retired = fields.Boolean()
    skills = Many(fields.Nested(SkillSchema), MAX_PARTS)
    questions = Many(QuestionField(), MAX_PARTS)
    quizzes = Many(fields.Nested(QuizSchema), MAX_PARTS)
    knowledge_packages = Many(fields.Nested(PackageSchema), MAX_PARTS)
    activities = Many(fields.Nested(ActivitySchema), MAX_PARTS)
    images = Many(fields.Nested(ImageSchema), MAX_PARTS)


class ActivityQuery(CourseFilter):
    skill_id = Id()
    status = one_of(*ACTIVITY_STATUSES)
