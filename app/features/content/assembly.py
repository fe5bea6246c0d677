"""Assembles drafts from the package's own text, for when there is no model.

Nothing is made up, so a key is wrong only if the package is. The questions ask which statement is
the rule and which the mistake, not which is true: teachers word a misconception either as the
false belief or as a true remark about students.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise, zip_longest

from app.core.catalogue import translate
from app.core.collections import chunked
from app.courses.quizzes.question_schemas import LONGEST_PART, Form
from app.courses.schemas import LONGEST_BODY, LONGEST_TITLE
from app.features.content.drafts import Brief, Draft, choice_question, numbered
from engines.messages import Message

WORD = re.compile(r"(?:\$\$[^$]+\$\$|\$[^$]+\$|\S)+")  # a formula is never cut in two
WRONG_OPTIONS = 3
SENTENCE_PIECES = 4

PRINCIPLES = Message("lesson_principles", "Key ideas")
MENTAL_MODEL = Message("lesson_mental_model", "A way to think about it")
EXAMPLES = Message("lesson_examples", "Examples")
COUNTER_EXAMPLES = Message("lesson_counter_examples", "These are not examples")
MISCONCEPTIONS = Message("lesson_misconceptions", "Common mistakes to avoid")
PRACTICE = Message("lesson_practice", "Practice: {title}")
WHICH_RULE = Message(
    "lesson_which_rule", "{title}: which of these is a key idea, and not a common mistake?"
)
WHICH_MISTAKE = Message("lesson_which_mistake", "{title}: which of these is a common mistake?")
WHICH_EXAMPLE = Message("lesson_which_example", "{title}: which of these is a correct example?")
WHICH_DESCRIPTION = Message("lesson_which_description", "Which of these describes “{title}”?")
WHICH_TERM = Message("lesson_which_term", "Which term is defined here?\n\n{definition}")
PUT_IN_ORDER = Message("lesson_put_in_order", "{title}: put the pieces of this statement in order.")
IS_A_RULE = Message("lesson_is_a_rule", "This is one of the key ideas.")
IS_A_MISTAKE = Message("lesson_is_a_mistake", "This is a common mistake.")
IS_A_COUNTER_EXAMPLE = Message("lesson_is_a_counter_example", "This only looks like an example.")
DESCRIBES = Message("lesson_describes", "This describes “{title}”.")


def assemble_reading(brief: Brief) -> Draft:
    package = brief.package
    pictures = "\n\n".join(filter(None, (package.mental_model, package.visual_analogy)))
    sections = {
        MENTAL_MODEL: pictures,
        PRINCIPLES: _bullets(package.core_principles),
        EXAMPLES: _bullets(package.examples),
        COUNTER_EXAMPLES: _bullets(package.counter_examples),
        MISCONCEPTIONS: _bullets(package.common_misconceptions),
    }
    parts = [brief.topic.description, package.definition]
    parts += [f"## {_say(brief, name)}\n\n{text}" for name, text in sections.items() if text]
    body = "\n\n".join(filter(None, parts))
    return Draft("reading", brief.topic.title, body[:LONGEST_BODY])


def assemble_quiz(brief: Brief, quiz_id: str, question_count: int) -> Draft:
    package = brief.package
    rules, mistakes = package.core_principles, package.common_misconceptions
    examples, counter_examples = package.examples, package.counter_examples
    kinds = (
        _tell_topics_apart(brief),
        _tell_apart(brief, WHICH_EXAMPLE, examples, counter_examples, IS_A_COUNTER_EXAMPLE),
        _tell_apart(brief, WHICH_RULE, rules, mistakes, IS_A_MISTAKE),
        _tell_apart(brief, WHICH_MISTAKE, mistakes, rules, IS_A_RULE),
        _rebuild_statements(brief),
    )
    alternating = filter(None, chain.from_iterable(zip_longest(*kinds)))
    questions = list(islice(alternating, question_count)) or [_name_the_term(brief)]
    title = _say(brief, PRACTICE, title=brief.topic.title)[:LONGEST_TITLE]
    return Draft("quiz", title, questions=numbered(questions, quiz_id, brief.skill_id))


def _tell_apart(
    brief: Brief, stem: Message, keys: Sequence[str], others: Sequence[str], feedback: Message
) -> Iterator[Form]:
    """No wrong option is used twice, or a second question could be answered by elimination."""
    wrong = [text for text in dict.fromkeys(_rotated(brief, others)) if text not in keys]
    text, why = _say(brief, stem, title=brief.package.title), _say(brief, feedback)
    for key, batch in zip(_rotated(brief, keys), chunked(wrong, WRONG_OPTIONS), strict=False):
        yield choice_question(text, key, [(option, why) for option in batch])


def _tell_topics_apart(brief: Brief) -> Iterator[Form]:
    own = brief.topic.description
    others = {each.description: each.title for each in brief.package.topics}
    wrong = [
        (text, _say(brief, DESCRIBES, title=of))
        for text, of in others.items()
        if text not in ("", own)
    ]
    if own and wrong:
        text = _say(brief, WHICH_DESCRIPTION, title=brief.topic.title)
        yield choice_question(text, own, wrong[:WRONG_OPTIONS])


def _rebuild_statements(brief: Brief) -> Iterator[Form]:
    package = brief.package
    statements = (brief.topic.description, package.definition, *package.core_principles)
    for statement in dict.fromkeys(statements):
        words = WORD.findall(statement)
        count = min(SENTENCE_PIECES, len(words) // 2)
        if count >= 2 and len(statement) <= LONGEST_PART:
            cuts = [len(words) * piece // count for piece in range(count + 1)]
            items = [" ".join(words[start:end]) for start, end in pairwise(cuts)]
            text = _say(brief, PUT_IN_ORDER, title=brief.topic.title)
            yield {"type": "ordering", "text": text, "items": items, "feedback": statement}


def _name_the_term(brief: Brief) -> Form:
    """The fallback question, which needs only a title and a definition."""
    key = brief.package.title.replace("*", r"\*")
    text = _say(brief, WHICH_TERM, definition=brief.package.definition)
    return {"type": "short_text", "text": text, "answers": [{"text": key}]}


def _rotated(brief: Brief, texts: Sequence[str]) -> list[str]:
    """Start the list at a different item for each topic, so that their quizzes differ."""
    start = brief.package.topics.index(brief.topic) % len(texts) if texts else 0
    return [*texts[start:], *texts[:start]]


def _bullets(texts: Sequence[str]) -> str:
    return "\n".join("- " + text.replace("\n", "\n  ") for text in texts)


def _say(brief: Brief, phrase: Message, **values: str) -> str:
    return translate(phrase.format(**values), brief.locale)
