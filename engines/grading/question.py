"""What every type of question shares."""

from abc import ABC, abstractmethod
from collections.abc import Container, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from decimal import Decimal
from functools import lru_cache
from typing import Any, ClassVar

from engines.grading.remarks import VOIDED, joined
from engines.grading.scores import ONE, SCORE_PLACES, ZERO, exact
from engines.messages import Message
from engines.variables.template import Template, variant_for

WRONG_FIELD = Message("answer_in_wrong_field", "A {type} question is answered with {field}.")


@dataclass(frozen=True, slots=True)
class Response:
    """What a student gave for one question, as they gave it. `Response()` is blank."""

    selected_option_id: str | None = None
    selected_option_ids: Sequence[str] | None = None
    answer_text: str | None = None
    matches: Mapping[str, str] | None = None
    order: Sequence[str] | None = None
    verdicts: Mapping[str, bool] | None = None
    gaps: Mapping[str, str | Sequence[str]] | None = None

    def is_blank(self) -> bool:
        chosen = self.selected_option_id or self.selected_option_ids
        arranged = self.order or self.verdicts or any((self.matches or {}).values())
        filled = self.gaps and any("".join(given).strip() for given in self.gaps.values())
        return not (chosen or arranged or filled or (self.answer_text or "").strip())


@dataclass(frozen=True, slots=True)
class Grade:
    """A score of None is an essay that awaits marking. The feedback may be a `Message`."""

    score: Decimal | None
    feedback: str | None = None
    # Set if the response could not be compared with the key. It says why.
    unreadable: Message | None = None


class InvalidResponse(ValueError):
    """A response that the question never offered. A wrong answer is not an error."""

    def __init__(self, field: str, message: Message) -> None:
        super().__init__(field, message)
        self.field = field
        self.message = message


RESPONSE_FIELDS = tuple(field.name for field in fields(Response))

TYPES: dict[str, type["Question"]] = {}


class Question(ABC):
    """One version of a question. It never changes once built, so threads may share it."""

    answered_with: ClassVar[tuple[str, ...]]
    """The fields of a `Response` that this type reads, the usual one first."""

    template: Template | None = None
    """Set if it has variables. The question itself is then a sample: its first variant."""

    def __init_subclass__(cls, name: str | None = None) -> None:
        """`class Essay(Question, name="essay")` grades the questions whose `type` is "essay"."""
        if name:
            TYPES[name] = cls

    def __init__(self, spec: Mapping[str, Any]) -> None:
        self.id: str = spec["id"]
        self.type: str = spec["type"]
        self.text: str = spec["text"]
        self.passage: str | None = spec.get("passage")
        self.points = exact(spec.get("points", 1))
        self.feedback: str | None = spec.get("feedback")
        self.hints: Sequence[str] = spec.get("hints", ())
        self.skill_id: str | None = spec.get("skill_id")
        self.indicator_id: str | None = spec.get("indicator_id")
        self.voided: bool = spec.get("voided", False)
        self._no_credit = self._award(ZERO)
        self._unused_fields = tuple(
            name for name in RESPONSE_FIELDS if name not in self.answered_with
        )

    def check(self, response: Response) -> None:
        """Raise `InvalidResponse` unless this version of the question offered that response."""
        for field in self._unused_fields:
            if getattr(response, field):
                problem = WRONG_FIELD.format(type=self.type, field=self.answered_with[0])
                raise InvalidResponse(field, problem)

    def grade(self, response: Response, locale: str) -> Grade:
        """Grade a response. It never raises, since a regrade passes responses to older versions."""
        if self.voided:
            return Grade(self.points, VOIDED)
        return self._grade(response, locale)

    @property
    def varies(self) -> bool:
        """Whether it has variables, so that each attempt gets other values."""
        return self.template is not None

    def instance(self, seed: int) -> "Question":
        """The question with the values that this seed gives to its variables."""
        return _variant(self, variant_for(seed, self.id)) if self.template else self

    def can_regrade(self, earlier: "Question", seed: int | None) -> bool:
        """Whether this version gives an attempt the values that it had in an earlier version.

        If not, the answer was to other numbers, and this version's key says nothing about it.
        """
        if self is earlier:
            return True
        if seed is None or not (self.template and earlier.template):
            return self.varies == earlier.varies
        variant = variant_for(seed, self.id)
        return self.template.variables.agrees_with(earlier.template.variables, variant)

    def for_student(self, seed: int | None = None) -> dict[str, Any]:
        """What a student gets. An attempt's `seed` gives the options an order of their own.

        The title, tags and hints are left out, as they often name the answer.
        """
        shown = {"id": self.id, "type": self.type, "text": self.text, "points": float(self.points)}
        return shown | {"passage": self.passage} if self.passage else shown

    def convert_response(self, response: Response, earlier: "Question") -> Response:
        """Convert a response to an earlier version, so that it uses this version's ids."""
        return response

    def group_key(self, response: Response, locale: str) -> Hashable:
        """For item analysis: a value that equivalent responses share. None is not counted."""
        return None

    @abstractmethod
    def key(self) -> dict[str, Any]:
        """The fields of a `Response` that earns full points. It is empty if a teacher marks."""

    @abstractmethod
    def _grade(self, response: Response, locale: str) -> Grade: ...

    def _award(self, credit: Decimal, *remarks: str | None) -> Grade:
        """Give a share of the points. The feedback is `remarks`, and then the question's own."""
        score = self.points if credit >= ONE else round(self.points * credit, SCORE_PLACES)
        return Grade(score if score > ZERO else ZERO, joined((*remarks, self.feedback)))

    def _unreadable(self, remark: Message) -> Grade:
        """No points, with the reason why the response could not be compared with the key."""
        return replace(self._award(ZERO, remark), unreadable=remark)

    def _require_known(
        self, field: str, problem: Message, ids: Iterable[str], known: Container[str]
    ) -> None:
        for id in ids:
            if id not in known:
                raise InvalidResponse(field, problem.format(question=self.id, id=id))


@lru_cache(maxsize=4000)
def _variant(sample: Question, variant: int) -> Question:
    """Saving has checked every variant. Should one fail even so, the attempt gets the sample."""
    assert sample.template
    try:
        return type(sample)(sample.template.variant(variant))
    except (ValueError, ArithmeticError):
        return sample
