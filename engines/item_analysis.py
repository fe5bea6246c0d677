"""Classical statistics of a quiz and its questions. Too few answers give None, not noise."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from math import fsum
from typing import Any

from msgspec import Struct

from engines.analysis_settings import AnalysisSettings
from engines.grading import Question, Response
from engines.grading.choice import ChoiceQuestion, chosen_ids
from engines.grading.cloze import Cloze, Gap
from engines.grading.single_choice import SingleChoice
from engines.suspect_key import likelier_key
from engines.tallies import correlation, mean, tally, variance, varies

RIGHT = object()


class Scored(Struct, eq=False, gc=False):
    """One answer. Students who gave the same one may share it, and it is then examined once."""

    response: Response
    score: float
    locale: str = "en"
    # What today's key gives, if the key that graded this gave something else.
    score_today: float | None = None


ScoredAnswers = Mapping[str, Scored]
"""One student's answers by question id. What was not asked, or awaits marking, is left out."""

# How many students gave each answer to a question.
Answers = Counter[Scored]
# The same, by the answer and by the student's score on the other questions.
WithRest = Counter[tuple[Scored, float]]
Gists = dict[Scored, Hashable]


@dataclass(frozen=True, slots=True)
class OptionCount:
    id: str
    text: str
    correct: bool
    count: int


@dataclass(frozen=True, slots=True)
class WrongAnswer:
    text: str
    count: int
    # In a cloze, the number of the gap.
    gap: int | None = None


@dataclass(frozen=True, slots=True)
class Item:
    question_id: str
    answered: int
    blank: int
    facility: float | None = None
    discrimination: float | None = None
    options: list[OptionCount] = field(default_factory=list)
    wrong_answers: list[WrongAnswer] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    suspected_key: Response | None = None


@dataclass(frozen=True, slots=True)
class Analysis:
    submissions: int
    alpha: float | None
    items: list[Item]


def analyse(
    questions: Sequence[Question],
    papers: Sequence[ScoredAnswers],
    settings: AnalysisSettings,
    drawn: Set[str] = frozenset(),
) -> Analysis:
    """`drawn` names questions that were given to some students in place of others."""
    # Totals are comparable only over the questions on which every student has a score, and those
    # that were drawn, since each student has as many of them.
    given = {question.id: [paper.get(question.id) for paper in papers] for question in questions}
    columns = {
        question.id: [answer.score for answer in given[question.id] if answer]
        for question in questions
        if not question.voided and all(given[question.id])
    }
    totals = list(map(fsum, zip(*columns.values(), strict=True))) or [0.0] * len(papers)
    stand_ins = set(drawn) - columns.keys()
    for index, paper in enumerate(papers if stand_ins else ()):
        totals[index] += fsum([answer.score for id, answer in paper.items() if id in stand_ins])
    counted = stand_ins | columns.keys()
    items = []
    for question in questions:
        with_totals = Counter(zip(given[question.id], totals, strict=True))
        with_rest = tally(
            ((answer, total - answer.score if question.id in counted else total), count)
            for (answer, total), count in with_totals.items()
            if answer
        )
        items.append(_item(question, with_rest, settings))
    # Cronbach's alpha is defined only for one paper that everyone took.
    enough = len(papers) >= settings.analysis_min_answers and not stand_ins
    return Analysis(len(papers), _alpha(list(columns.values()), totals) if enough else None, items)


def as_written(question: Question) -> Mapping[str, Any]:
    """The form of a question with variables, with its placeholders. Empty for any other.

    Each student had other numbers, so no one variant's numbers may label the figures of all.
    """
    template = question.template
    return template.with_placeholders(template.variant(0)) if template else {}


def _alpha(columns: list[list[float]], totals: list[float]) -> float | None:
    if len(columns) < 2 or not varies(all_totals := Counter(totals)):
        return None
    unshared = fsum(variance(Counter(scores)) for scores in columns) / variance(all_totals)
    return len(columns) / (len(columns) - 1) * (1 - unshared)


def _item(question: Question, with_rest: WithRest, settings: AnalysisSettings) -> Item:
    answers = tally((answer, count) for (answer, _), count in with_rest.items())
    blank = sum(count for answer, count in answers.items() if answer.response.is_blank())
    answered = answers.total() - blank
    options = _option_counts(question, answers)
    if question.voided or not answers:
        flags = ["voided"] if question.voided else []
        return Item(question.id, answered, blank, options=options, flags=flags)
    scores = tally((answer.score, count) for answer, count in answers.items())
    facility = mean(scores) / float(question.points)
    gists = _gists(question, answers)
    discrimination, suspected, flags = None, None, []
    if answers.total() >= settings.analysis_min_answers:
        pairs = tally(((answer.score, rest), count) for (answer, rest), count in with_rest.items())
        discrimination = correlation(pairs)
        suspected = _suspected_key(question, with_rest, gists, settings)
        flags = _flags(facility, discrimination, settings)
    if any(answer.score_today is not None for answer in answers):
        flags = ["needs_regrade"]  # The other flags judge scores that the old key gave.
    flags = ["suspect_key"] * bool(suspected) + flags
    wrong = [] if options else _wrong_answers(answers, gists, settings)
    if isinstance(question, Cloze) and not question.varies:
        wrong = [one for gap in question.gaps.values() for one in _wrong_in(gap, answers, settings)]
    return Item(
        question.id, answered, blank, facility, discrimination, options, wrong, flags, suspected
    )


def _flags(facility: float, discrimination: float | None, settings: AnalysisSettings) -> list[str]:
    raised = {
        "too_easy": facility > settings.too_easy_facility,
        "too_hard": facility < settings.too_hard_facility,
        "low_discrimination": discrimination is not None
        and discrimination < settings.low_discrimination,
    }
    return [flag for flag, holds in raised.items() if holds]


def _option_counts(question: Question, answers: Answers) -> list[OptionCount]:
    if not isinstance(question, ChoiceQuestion):
        return []
    counts = tally((id, n) for answer, n in answers.items() for id in chosen_ids(answer.response))
    texts = {one["id"]: one["text"] for one in as_written(question).get("options", ())}
    return [
        OptionCount(id, texts.get(id, option.text), option.correct, counts[id])
        for id, option in question.options.items()
    ]


def _gists(question: Question, answers: Answers) -> Gists:
    """By today's key, each answer is RIGHT, a value shared by equal wrong answers, or None."""
    if question.varies and not isinstance(question, ChoiceQuestion):
        return dict.fromkeys(answers)  # Each student had other numbers, so no two can be compared.
    full = float(question.points)
    gists: Gists = {}
    for answer in answers:
        group_key = question.group_key(answer.response, answer.locale)
        score = answer.score if answer.score_today is None else answer.score_today
        gists[answer] = RIGHT if group_key is not None and score >= full else group_key
    return gists


def _wrong_answers(answers: Answers, gists: Gists, settings: AnalysisSettings) -> list[WrongAnswer]:
    """List the commonest wrong answers, each in its commonest spelling."""
    spellings: dict[Hashable, Counter[str]] = {}
    for answer, group_key in gists.items():
        if group_key not in (None, RIGHT) and (typed := answer.response.answer_text):
            spellings.setdefault(group_key, Counter())[typed.strip()] += answers[answer]
    commonest = sorted(spellings.values(), key=Counter.total, reverse=True)
    return [
        WrongAnswer(counts.most_common(1)[0][0], counts.total())
        for counts in commonest[: settings.analysis_wrong_answers_listed]
    ]


def _wrong_in(gap: Gap, answers: Answers, settings: AnalysisSettings) -> list[WrongAnswer]:
    """The commonest wrong answers or options in one gap of a cloze, by today's key."""
    parts: Answers = Counter()
    for answer, count in answers.items():
        part, locale = gap.part_of(answer.response), answer.locale
        parts[Scored(part, float(gap.question.grade(part, locale).score or 0), locale)] = count
    chosen = [one for one in _option_counts(gap.question, parts) if one.count and not one.correct]
    typed = _wrong_answers(parts, _gists(gap.question, parts), settings)
    return [WrongAnswer(one.text, one.count, gap.number) for one in chosen or typed]


def _suspected_key(
    question: Question, with_rest: WithRest, gists: Gists, settings: AnalysisSettings
) -> Response | None:
    given = tally(
        ((gists[answer], rest), count)
        for (answer, rest), count in with_rest.items()
        if gists[answer] is not None
    )
    if given.total() < settings.analysis_min_answers or not varies([r for _, r in with_rest]):
        return None
    seen = len({RIGHT, *gists.values()} - {None})
    # Where answers are open, the class has shown only some of those it might have given.
    choices = max(seen, len(question.options)) if isinstance(question, SingleChoice) else seen + 3
    rival = likelier_key(given, RIGHT, choices, settings.suspect_key_odds)
    if rival is None:
        return None
    return next(answer.response for answer, gist in gists.items() if gist == rival)
