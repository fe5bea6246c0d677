"""Drafts for when there is no model, put together from the package's own words.

Nothing is made up, so every key is as right as the package. The questions ask which statement is
the rule and which the mistake, not which is true: teachers word a misconception either as the
false belief or as a true remark about students.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise, zip_longest

from app.courses.quizzes.question_schemas import LONGEST_PART, Form
from app.courses.schemas import LONGEST_BODY, LONGEST_TITLE
from app.features.content.drafts import Brief, Draft, choice_question, numbered

WORD = re.compile(r"(?:\$\$[^$]+\$\$|\$[^$]+\$|\S)+")  # a formula is never cut in two
WRONG_OPTIONS = 3
SENTENCE_PIECES = 4


@dataclass(frozen=True)
class Phrases:
    principles: str
    mental_model: str
    examples: str
    counter_examples: str
    misconceptions: str
    practice: str
    which_rule: str
    which_mistake: str
    which_example: str
    which_description: str
    which_term: str
    put_in_order: str
    is_a_rule: str
    is_a_mistake: str
    is_a_counter_example: str
    describes: str


PHRASES = {
    "en": Phrases(
        principles="Key ideas",
        mental_model="A way to think about it",
        examples="Examples",
        counter_examples="These are not examples",
        misconceptions="Common mistakes to avoid",
        practice="Practice: {}",
        which_rule="{}: which of these is a key idea, and not a common mistake?",
        which_mistake="{}: which of these is a common mistake?",
        which_example="{}: which of these is a correct example?",
        which_description="Which of these describes “{}”?",
        which_term="Which term is defined here?\n\n{}",
        put_in_order="{}: put the pieces of this statement in order.",
        is_a_rule="This is one of the key ideas.",
        is_a_mistake="This is a common mistake.",
        is_a_counter_example="This only looks like an example.",
        describes="This describes “{}”.",
    ),
    "vi": Phrases(
        principles="Ý chính",
        mental_model="Một cách hình dung",
        examples="Ví dụ",
        counter_examples="Phản ví dụ",
        misconceptions="Những sai lầm thường gặp",
        practice="Luyện tập: {}",
        which_rule="{}: đâu là một ý chính, không phải sai lầm thường gặp?",
        which_mistake="{}: đâu là một sai lầm thường gặp?",
        which_example="{}: đâu là một ví dụ đúng?",
        which_description="Câu nào mô tả “{}”?",
        which_term="Đây là định nghĩa của khái niệm nào?\n\n{}",
        put_in_order="{}: hãy sắp xếp các phần sau thành một phát biểu đúng.",
        is_a_rule="Đây là một ý chính của bài.",
        is_a_mistake="Đây là một sai lầm thường gặp.",
        is_a_counter_example="Đây là một phản ví dụ.",
        describes="Câu này mô tả “{}”.",
    ),
}


def assemble_reading(brief: Brief) -> Draft:
    package, say = brief.package, _phrases(brief)
    pictures = "\n\n".join(filter(None, (package.mental_model, package.visual_analogy)))
    sections = {
        say.mental_model: pictures,
        say.principles: _bullets(package.core_principles),
        say.examples: _bullets(package.examples),
        say.counter_examples: _bullets(package.counter_examples),
        say.misconceptions: _bullets(package.common_misconceptions),
    }
    parts = [brief.topic.description, package.definition]
    parts += [f"## {heading}\n\n{text}" for heading, text in sections.items() if text]
    body = "\n\n".join(filter(None, parts))
    return Draft("reading", brief.topic.title, body[:LONGEST_BODY])


def assemble_quiz(brief: Brief, quiz_id: str, question_count: int) -> Draft:
    package, say = brief.package, _phrases(brief)
    rules, mistakes = package.core_principles, package.common_misconceptions
    kinds = (
        _tell_topics_apart(brief, say),
        _tell_apart(
            brief,
            say.which_example,
            package.examples,
            package.counter_examples,
            say.is_a_counter_example,
        ),
        _tell_apart(brief, say.which_rule, rules, mistakes, say.is_a_mistake),
        _tell_apart(brief, say.which_mistake, mistakes, rules, say.is_a_rule),
        _rebuild_statements(brief, say),
    )
    one_of_each_in_turn = filter(None, chain.from_iterable(zip_longest(*kinds)))
    questions = list(islice(one_of_each_in_turn, question_count)) or [_name_the_term(brief, say)]
    title = say.practice.format(brief.topic.title)[:LONGEST_TITLE]
    return Draft("quiz", title, questions=numbered(questions, quiz_id, brief.skill_id))


def _tell_apart(
    brief: Brief, stem: str, keys: Sequence[str], others: Sequence[str], feedback: str
) -> Iterator[Form]:
    """No wrong option is used twice, or a second question could be answered by elimination."""
    wrong = [text for text in dict.fromkeys(_from_own_place(brief, others)) if text not in keys]
    batches = (wrong[at : at + WRONG_OPTIONS] for at in range(0, len(wrong), WRONG_OPTIONS))
    for key, batch in zip(_from_own_place(brief, keys), batches, strict=False):
        text = stem.format(brief.package.title)
        yield choice_question(text, key, [(option, feedback) for option in batch])


def _tell_topics_apart(brief: Brief, say: Phrases) -> Iterator[Form]:
    own = brief.topic.description
    others = {each.description: each.title for each in brief.package.topics}
    wrong = [
        (text, say.describes.format(of)) for text, of in others.items() if text not in ("", own)
    ]
    if own and wrong:
        text = say.which_description.format(brief.topic.title)
        yield choice_question(text, own, wrong[:WRONG_OPTIONS])


def _rebuild_statements(brief: Brief, say: Phrases) -> Iterator[Form]:
    package = brief.package
    statements = (brief.topic.description, package.definition, *package.core_principles)
    for statement in dict.fromkeys(statements):
        words = WORD.findall(statement)
        count = min(SENTENCE_PIECES, len(words) // 2)
        if count >= 2 and len(statement) <= LONGEST_PART:
            cuts = [len(words) * piece // count for piece in range(count + 1)]
            items = [" ".join(words[start:end]) for start, end in pairwise(cuts)]
            text = say.put_in_order.format(brief.topic.title)
            yield {"type": "ordering", "text": text, "items": items, "feedback": statement}


def _name_the_term(brief: Brief, say: Phrases) -> Form:
    """The last resort, which any title and definition allow."""
    key = brief.package.title.replace("*", r"\*")
    text = say.which_term.format(brief.package.definition)
    return {"type": "short_text", "text": text, "answers": [{"text": key}]}


def _from_own_place(brief: Brief, texts: Sequence[str]) -> list[str]:
    """Each topic starts at another place in a list, so that their quizzes differ."""
    start = brief.package.topics.index(brief.topic) % len(texts) if texts else 0
    return [*texts[start:], *texts[:start]]


def _bullets(texts: Sequence[str]) -> str:
    return "\n".join("- " + text.replace("\n", "\n  ") for text in texts)


def _phrases(brief: Brief) -> Phrases:
    return PHRASES.get(brief.locale.partition("_")[0], PHRASES["en"])
