"""What a reader hands over for each question, and the parts of it that formats have in common."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TYPE_CHECKING, Any, NamedTuple

from app.exchange.files import Unreadable, quoted, tidy
from engines.grading.numerals import read_number

if TYPE_CHECKING:  # The GIFT writer needs none of the HTML libraries that this loads.
    from app.exchange.banks.markup import Markup, Style

Form = dict[str, Any]

ONE, ZERO = Decimal(1), Decimal(0)
# Moodle's `*`, "any other number", carries the feedback for wrong answers.
ANY_NUMBER = {"min": "-1e+300", "max": "1e+300"}


@dataclass
class Entry:
    """One question's place in a file. `read` gives its form, without ids, or raises Unreadable."""

    where: str
    read: Callable[["Entry", "Markup"], Form]
    category: tuple[str, ...] = ()
    source_id: str = ""
    notes: list[str] = field(default_factory=list)

    def feedback(
        self, markup: "Markup", text: str, style: "Style", attached: Mapping[str, str] | None = None
    ) -> str:
        """A question can still be answered without its feedback, so it is not lost with it."""
        try:
            return markup.markdown(text, style, attached)
        except Unreadable as fault:
            self.notes.append(f"A feedback text was left out. {fault}")
            return ""


class Answer(NamedTuple):
    text: str
    credit: Decimal
    feedback: str = ""


def parts_of(form: Form) -> list[Form]:
    """The parts of a question that have ids of their own."""
    parts: list[Form] = form.get("options") or form.get("statements") or []
    return parts


def asked(form: Form) -> tuple[str, ...]:
    """What a question asks, whatever its key and the order of its options."""
    texts = [part["text"] for part in parts_of(form)] + form.get("items", [])
    texts += [pair["prompt"] for pair in form.get("pairs", ())]
    return (form["type"], form["text"], *sorted(texts))


def category_path(written: str) -> tuple[str, ...]:
    """`$course$/top/Algebra/Fractions` without Moodle's own levels. `//` stands for a slash."""
    names = [name.replace("//", "/").strip() for name in re.split("(?<!/)/(?!/)", written)]
    names = [
        name for name in names if name and name != "top" and not re.fullmatch(r"\$\w+\$", name)
    ]
    return tuple(names)


def choice(answers: Sequence[Answer], entry: Entry, *, several: bool) -> Form:
    if several:
        return _weighted(answers, entry)
    if any(answer.credit < 0 for answer in answers):
        entry.notes.append("Negative marks were dropped: a question scores no less than 0.")
    options = [
        _credited({"text": each.text, "correct": each.credit == 1}, each, 0 < each.credit != 1)
        for each in answers
    ]
    return {"type": "single_choice", "options": options}


def _weighted(answers: Sequence[Answer], entry: Entry) -> Form:
    total = sum(answer.credit for answer in answers if answer.credit > 0)
    if 0 < total < Decimal("0.999"):
        entry.notes.append(f"The right options add up to {total:.1%}. Together they now earn 100%.")
    if min((answer.credit for answer in answers), default=None) == 0:
        entry.notes.append("Wrong options cost nothing, so ticking every option earns full marks.")
    options = [
        _credited({"text": each.text, "correct": each.credit > 0}, each, each.credit != 0)
        for each in answers
    ]
    return {"type": "multiple_choice", "scheme": "weighted", "options": options}


def true_false(
    is_true: bool, feedback: Sequence[str] = ("", ""), labels: Sequence[str] = ("True", "False")
) -> Form:
    """`feedback` and `labels` are for true, then for false."""
    options = [
        {"text": label, "correct": is_true == value, "feedback": remark or None}
        for value, label, remark in zip((True, False), labels, feedback, strict=True)
    ]
    return {"type": "true_false", "options": options}


def short_text(answers: Iterable[Answer]) -> Form:
    return {
        "type": "short_text",
        "answers": [key({"text": tidy(each.text)}, each) for each in answers],
    }


def matching(pairs: Sequence[tuple[str, str]]) -> Form:
    """A match without a prompt is a distractor."""
    return {
        "type": "matching",
        "pairs": [{"prompt": prompt, "match": match} for prompt, match in pairs if prompt],
        "distractors": [match for prompt, match in pairs if match and not prompt],
    }


def key(accepted: Form, answer: Answer) -> Form:
    """A typed answer's key, with its credit and feedback."""
    return _credited(accepted, answer._replace(credit=max(answer.credit, ZERO)), answer.credit != 1)


def _credited(part: Form, answer: Answer, has_credit: bool) -> Form:
    return part | {
        "credit": answer.credit if has_credit else None,
        "feedback": answer.feedback or None,
    }


def number(written: str, *, point_may_group: bool = False) -> Decimal:
    """A key as authors write it. One that could be read in two ways is refused, not guessed."""
    value = read_number(written, "en")
    if value is None:
        raise Unreadable(f"{quoted(written)} is not a number.")
    if not isinstance(value, Decimal):
        value, fraction = Decimal(value.numerator) / value.denominator, value
        if value != fraction:
            raise Unreadable(f"Write {quoted(written)} as a decimal, with a tolerance.")
    if ("," in written or point_may_group) and read_number(written, "vi") != value:
        whole = re.sub("[.,]", "", written.strip())
        raise Unreadable(
            f"{quoted(written)} could be a whole number or a decimal. "
            f"Write {whole} or {written.strip()}0."
        )
    return value


def percent(written: str) -> Decimal:
    """`50` or `33,333` as a share. No weight is in the thousands, so a comma is a decimal mark."""
    return number(written.replace(",", ".")).scaleb(-2)


def margin(written: str, *, point_may_group: bool = False) -> Form:
    """A tolerance such as `0.01` or `2%`."""
    amount = written.strip().removesuffix("%")
    if not amount or not (size := abs(number(amount, point_may_group=point_may_group))):
        return {}
    return {"tolerance_percent" if "%" in written else "tolerance": size}
