"""Generates valid questions of every type, with texts full of what formats use as punctuation."""

from hypothesis import strategies as st

from app.courses.quizzes.question_schemas import load_question

PIECES = [*"{}=~#:%\\$*[]<>&'\"ệ1", "->", "//", "::", "####", "%50%", "[html]", "\\neq 1$", "T"]
PIECES += ["a b", "x\ny", "x\n\n// y", "x\nu $", "..", "[id:1]", "\\n"]

words = st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join)
feedback = {"feedback": words}
credit = st.sampled_from([0.25, 0.5, 0.3333333, 0.35])
numbers = st.sampled_from(["0", "-2.75", "3e-20", "25000", "1.000"])
schemes = st.sampled_from(["proportional", "all_or_nothing"])


def record(optional=None, **fields):
    fields = {k: v if isinstance(v, st.SearchStrategy) else st.just(v) for k, v in fields.items()}
    return st.fixed_dictionaries(fields, optional=optional or {})


def parts(first, others, least=1, most=3):
    drawn = st.tuples(first, st.lists(others, min_size=least, max_size=most))
    return drawn.flatmap(lambda pair: st.permutations([pair[0], *pair[1]]))


def with_ids(lists):
    return lists.map(lambda each: [part | {"id": f"o{n}"} for n, part in enumerate(each)])


def answers(key):
    partly = st.tuples(key, credit | st.just(0)).map(lambda pair: pair[0] | {"credit": pair[1]})
    return parts(key, partly, least=0)


right = record(feedback, text=words, correct=True)
wrong = record(feedback | {"credit": credit}, text=words, correct=False)
either = record(feedback, text=words, correct=st.booleans())
numeric_key = record(feedback | {"tolerance": st.just("0.01")}, value=numbers) | record(
    feedback, min="-3", max=numbers
)
verdicts = st.permutations([True, False]).flatmap(
    lambda keys: st.tuples(
        record(feedback, text="True", correct=keys[0]),
        record(feedback, text="False", correct=keys[1]),
    )
)
pairs = st.lists(
    record(prompt=words, match=words),
    min_size=2,
    max_size=4,
    unique_by=(lambda pair: pair["prompt"], lambda pair: pair["match"]),
)
BODIES = [
    record({"shuffle": st.booleans()}, type="single_choice", options=with_ids(parts(right, wrong))),
    record(type="true_false", options=with_ids(verdicts | parts(right, wrong, most=1))),
    record(type="multiple_choice", scheme=schemes, options=with_ids(parts(right, either))),
    record(
        type="multiple_choice",
        scheme="weighted",
        options=with_ids(
            parts(
                record(text=words, correct=True, credit=credit),
                record({"credit": st.just(-0.5)}, text=words, correct=False),
            )
        ),
    ),
    record({"first_match": st.booleans()}, type="numeric", answers=answers(numeric_key)),
    record(
        {"first_match": st.booleans()},
        type="short_text",
        answers=answers(record(feedback, text=words)),
        case_sensitive=st.booleans(),
        accent_sensitive=st.booleans(),
    ),
    record(type="matching", pairs=pairs, distractors=st.lists(words, max_size=2), scheme=schemes),
    record(type="ordering", items=st.lists(words, min_size=2, max_size=11), scheme=schemes),
    record(type="statements", statements=with_ids(parts(either, either, 0)), scheme=schemes),
    record({"guidance": words}, type="essay"),
]
common = record(
    feedback | {"title": words, "tags": st.lists(words, max_size=2), "voided": st.booleans()},
    text=words,
    points=st.sampled_from([1, 0.1, 4]),
)


@st.composite
def quizzes(draw):
    bodies = draw(st.lists(st.one_of(BODIES), min_size=1, max_size=3))
    return [load_question(draw(common) | body | {"id": f"q{n}"}) for n, body in enumerate(bodies)]
