"""Moodle XML, the one export of Moodle's that carries everything, images included."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from functools import partial
from html import escape
from typing import Any, cast

from lxml import etree

from app.base.files.basics import ImportLimits, Unreadable, quoted, text_of
from app.base.files.tables.archive import Element
from app.core.errors import Invalid, TooLarge
from app.features.exchange.banks import entries
from app.features.exchange.banks.entries import BankAnswer, Entry, Form, at_line
from app.features.exchange.banks.markup import Markup, Style
from engines.messages import Message

STYLES: dict[str, Style] = {
    "html": "html",
    "markdown": "markdown",
    "plain_text": "plain",
    "moodle_auto_format": "auto",
}
YES = ("1", "true")
# Moodle's default feedback only repeats the score, so it is dropped.
STOCK_FEEDBACK = re.compile(
    r"(?:Your answer is (?:in|partially )?correct|Votre réponse est (?:in|partiellement )?correcte"
    r"|Câu trả lời của bạn (?:là )?(?:đúng|sai|đúng một phần|(?:không )?chính xác))\.?"
)
# Feedback for all wrong options is copied to each. The copies may be this many times the question.
MOST_COPIED = 10
LATE_DECLARATION = re.compile(rb"\A(?:\xef\xbb\xbf)?(\s++)(<\?xml[^>]*>)")
# No entity is expanded and nothing is fetched. The size limit stands in for libxml2's own.
SAFE_PARSING: dict[str, Any] = {
    "resolve_entities": False,
    "no_network": True,
    "load_dtd": False,
    "huge_tree": True,
}

TOO_DEEP = Message("xml_too_deep", "The XML is nested more than {most} deep.")
DECLARES_ENTITIES = Message(
    "xml_entities", "The XML declares entities or a DTD, which are not read. Remove its DOCTYPE."
)
NOT_MOODLE = Message("xml_not_moodle", "This is not Moodle XML: it starts with {tag}, not “quiz”.")
UNKNOWN_TYPE = Message("xml_unknown_type", "Questions of Moodle's type {type} cannot be imported.")
OVERALL_FEEDBACK_LEFT_OUT = Message(
    "xml_overall_feedback_left_out",
    "Its feedback for a right, partly right or wrong response was left out.",
)
NOT_TRUE_AND_FALSE = Message(
    "xml_true_false", "It needs two answers, true and false, of which one is right."
)
UNITS_LEFT_OUT = Message(
    "xml_units_left_out", "Units were left out: the answer is a number of {unit}."
)


def read_moodle_xml(data: bytes, limits: ImportLimits) -> Iterator[Entry]:
    category: tuple[str, ...] = ()
    for element in _questions(data, limits):
        if element.get("type") == "category":
            category = entries.category_path(_inner(element.find("category")))
            continue
        # Until it is converted, a question is kept as text, a tenth of the size of its tree.
        source = etree.tostring(element, encoding="utf-8", with_tail=False)
        read, source_id = partial(_question, source), _value(element, "idnumber")
        yield Entry(_where(element), read, category, source_id, first_match=True)


def _where(question: Element) -> Message:
    line = at_line(cast(int, question.sourceline))
    if name := _inner(question.find("name")):
        return Message("xml_named_question", "{line}, {name}", line=line, name=quoted(name, 80))
    return line


def _events(data: bytes) -> etree.iterparse:
    """Lines are numbered as in an editor, though the parser counts only those that end in LF."""
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    data = text_of(data).encode() if is_wide else data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # Nothing may stand before the declaration, so blank lines there move behind it.
    file = io.BytesIO(LATE_DECLARATION.sub(rb"\2\1", data))
    encoding = "utf-8" if is_wide else None
    return etree.iterparse(
        file, ("start", "end"), remove_comments=True, encoding=encoding, **SAFE_PARSING
    )


def _questions(data: bytes, limits: ImportLimits) -> Iterator[Element]:
    depth = 0
    too_deep = TooLarge(TOO_DEEP.format(most=limits.import_max_depth))
    try:
        for event, element in _events(data):
            depth += 1 if event == "start" else -1
            if depth > limits.import_max_depth:
                raise too_deep
            if event == "start" and depth == 1:
                _check_root(element)
            elif event == "end" and element.tag == "question":
                yield element
                element.clear()
    except etree.XMLSyntaxError as error:
        if error.msg.startswith("Excessive depth"):  # the parser reads ahead of its events
            raise too_deep from None
        problem = Message(
            "xml_malformed",
            "The XML is not well formed at line {line}: {detail}.",
            line=error.lineno,
            detail=re.sub(r", line \d+, column \d+$", "", error.msg),
        )
        raise Invalid(problem, {"line": error.lineno}) from None


def _check_root(root: Element) -> None:
    declared: Any = root.getroottree().docinfo.internalDTD
    if declared is not None and (declared.entities() or declared.system_url):
        raise Invalid(DECLARES_ENTITIES)
    if root.tag != "quiz":
        raise Invalid(NOT_MOODLE.format(tag=quoted(root.tag)))


def _value(parent: Element, name: str, default: str = "") -> str:
    return (parent.findtext(name) or "").strip() or default


def _inner(parent: Element | None) -> str:
    """The content of a holder's <text>. Hand-written files leave out that element, or the CDATA."""
    if parent is None:
        return ""
    if (text := parent.find("text")) is None:
        return (parent.text or "").strip()
    if len(text) == 0:
        return (text.text or "").strip()
    children = (etree.tostring(child, encoding="unicode") for child in text)
    return (escape(text.text or "") + "".join(children)).strip()


def _question(source: bytes, entry: Entry, markup: Markup) -> Form:
    element = etree.fromstring(source, etree.XMLParser(**SAFE_PARSING))
    kind = element.get("type", "")
    if kind not in TYPES:
        raise Unreadable(UNKNOWN_TYPE.format(type=quoted(kind)))
    question = MoodleQuestion(element, entry, markup, len(source))
    if any(_inner(hint) for hint in element.iterfind("hint")):
        entry.notes.append(Message("xml_hints_left_out", "Its hints were left out."))
    if not (points := entries.number(_value(element, "defaultgrade", "1"))):
        entry.notes.append(Message("xml_no_points", "It was worth 0 points, and is now worth 1."))
    name = _inner(element.find("name"))
    form = TYPES[kind](question)
    if question.overall:
        entry.notes.append(OVERALL_FEEDBACK_LEFT_OUT)
    return form | {
        "title": name,
        "text": question.text(element.find("questiontext")) or markup.markdown(name, "plain"),
        "points": points or 1,
        "feedback": question.feedback(element.find("generalfeedback")),
        "tags": [name for tag in element.iterfind("tags/tag") if (name := _inner(tag))],
    }


def _outcome(option: BankAnswer) -> str:
    if option.credit == 1:
        return "correct"
    return "partiallycorrect" if option.credit > 0 else "incorrect"


class MoodleQuestion:
    def __init__(self, element: Element, entry: Entry, markup: Markup, size: int) -> None:
        self._element, self._entry, self._markup, self._size = element, entry, markup, size
        stem = element.find("questiontext")
        self._asks_for_html = entries.asks_for_html(_inner(stem))
        self._style = STYLES.get("" if stem is None else stem.get("format", ""), "auto")
        self.overall = {
            outcome: text
            for outcome in ("correct", "partiallycorrect", "incorrect")
            if (text := self.feedback(element.find(f"{outcome}feedback")))
            and not STOCK_FEEDBACK.fullmatch(text)
        }
        """Feedback by outcome that has not been copied to any option."""

    def text(self, parent: Element | None, style: Style | None = None) -> str:
        if parent is None:
            return ""
        text, own_style, attached = self._source(parent)
        return self._markup.markdown(text, style or own_style, attached)

    def feedback(self, parent: Element | None) -> str:
        return "" if parent is None else self._entry.feedback(self._markup, *self._source(parent))

    def _source(self, parent: Element) -> tuple[str, Style, dict[str, str]]:
        attached = {
            (file.get("path", "/") + file.get("name", "")).lstrip("/"): file.text or ""
            for file in parent.iterchildren("file")
        }
        return _inner(parent), STYLES.get(parent.get("format", ""), self._style), attached

    def _answers(self, text: Callable[[Element], str]) -> list[BankAnswer]:
        return [
            BankAnswer(
                text(answer),
                entries.percent(answer.get("fraction") or "0"),
                self.feedback(answer.find("feedback")),
            )
            for answer in self._element.iterchildren("answer")
        ]

    def _options(self) -> list[BankAnswer]:
        """The options, without the rows of Moodle's form that were left empty."""
        return [each for each in self._answers(self.text) if each.text or each.credit > 0]

    def _shuffle(self) -> Form:
        is_fixed = _value(self._element, "shuffleanswers", "1").lower() not in YES
        return {"shuffle": False} if is_fixed else {}

    def multichoice(self) -> Form:
        several = _value(self._element, "single", "1").lower() not in YES
        options = self._options()
        if not several:
            options = self._with_overall_feedback(options)
        return entries.choice(options, self._entry, several=several) | self._shuffle()

    def _with_overall_feedback(self, options: list[BankAnswer]) -> list[BankAnswer]:
        copies = [self.overall.get(_outcome(option), "") for option in options]
        if sum(map(len, copies)) > MOST_COPIED * self._size:
            return options
        self.overall = {}
        return [
            option._replace(feedback=f"{option.feedback}\n\n{copy}".strip())
            for option, copy in zip(options, copies, strict=True)
        ]

    def _typed(self, answer: Element) -> str:
        text, style, _ = self._source(answer)
        return text if self._asks_for_html else self._entry.typed_key(self._markup, text, style)

    def checkboxes(self, scheme: str) -> Form:
        options = [
            {"text": each.text, "correct": each.credit > 0, "feedback": each.feedback or None}
            for each in self._options()
        ]
        return {"type": "multiple_choice", "scheme": scheme, "options": options} | self._shuffle()

    def truefalse(self) -> Form:
        answers = self._answers(lambda answer: _inner(answer).lower())
        if len(answers) != 2 or sum(answer.credit == 1 for answer in answers) != 1:
            raise Unreadable(NOT_TRUE_AND_FALSE)
        # Old exports have the words in the site's language, with true first.
        true, false = reversed(answers) if answers[0].text == "false" else answers
        return entries.true_false(true.credit == 1, (true.feedback, false.feedback))

    def shortanswer(self) -> Form:
        case_sensitive = _value(self._element, "usecase").lower() in YES
        return entries.short_text(self._answers(self._typed)) | {"case_sensitive": case_sensitive}

    def numerical(self) -> Form:
        keys = []
        elements = self._element.iterchildren("answer")
        for element, answer in zip(elements, self._answers(self._typed), strict=True):
            accepted: Form = entries.ANY_NUMBER
            if answer.text != "*":
                tolerance = entries.margin(_value(element, "tolerance"))
                accepted = {"value": entries.number(answer.text)} | tolerance
            keys.append(entries.key(accepted, answer))
        if unit := _value(self._element, "units/unit/unit_name"):
            self._entry.notes.append(UNITS_LEFT_OUT.format(unit=unit))
        return {"type": "numeric", "answers": keys}

    def matching(self, style: Style) -> Form:
        pairs = [
            (self.text(each), self.text(each.find("answer"), style))
            for each in self._element.iterchildren("subquestion")
        ]
        return entries.matching(pairs)

    def ordering(self) -> Form:
        """In this type, an answer's fraction is its position."""
        items = [each.text for each in sorted(self._options(), key=lambda each: each.credit)]
        strict = _value(self._element, "gradingtype") == "ALL_OR_NOTHING"
        scheme = "all_or_nothing" if strict else "proportional"
        return {"type": "ordering", "items": items, "scheme": scheme}

    def essay(self) -> Form:
        if _inner(self._element.find("responsetemplate")):
            self._entry.notes.append(
                Message("xml_template_left_out", "Its response template was left out.")
            )
        return {"type": "essay", "guidance": self.feedback(self._element.find("graderinfo"))}


TYPES: dict[str, Callable[[MoodleQuestion], Form]] = {
    "multichoice": MoodleQuestion.multichoice,
    "multichoiceset": partial(MoodleQuestion.checkboxes, scheme="all_or_nothing"),
    "oumultiresponse": partial(MoodleQuestion.checkboxes, scheme="proportional"),
    "truefalse": MoodleQuestion.truefalse,
    "shortanswer": MoodleQuestion.shortanswer,
    "numerical": MoodleQuestion.numerical,
    "matching": partial(MoodleQuestion.matching, style="auto"),
    "match": partial(MoodleQuestion.matching, style="auto"),
    "ddmatch": partial(MoodleQuestion.matching, style="html"),
    "ordering": MoodleQuestion.ordering,
    "essay": MoodleQuestion.essay,
}
