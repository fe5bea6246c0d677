import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from app.core.catalogue import translate
from app.core.errors import RequestError, TooLarge
from app.features.course_files import course_yaml
from app.features.course_files.course_yaml import parse_yaml, write_yaml

texts = st.text(st.characters(codec="utf-8", exclude_characters="\0")) | st.sampled_from(
    ["007", "No", "null", "~", "1:30", "2030-01-31", "<<", "=", " a\n\n", "- a\n# b"]
)


def documents(scalars):
    def nest(inner):
        return st.lists(inner, max_size=4) | st.dictionaries(texts, inner, max_size=4)

    return st.dictionaries(texts, st.recursive(scalars, nest, max_leaves=8), max_size=4)


@given(documents(texts | st.none()))
def test_text_that_is_written_is_read_back_as_it_was(document):
    assert parse_yaml(write_yaml(document).encode()) == document


@given(documents(texts | st.booleans() | st.integers() | st.floats(-1000, 1000)))
def test_other_programs_read_the_same_types_from_it(document):
    assert yaml.load(write_yaml(document), yaml.CSafeLoader) == document


@pytest.mark.parametrize(
    ("text", "problem"),
    [("a: b\n---\na: c", "line 2 starts a second"), ("a: b\nc: {{d}}", "line 2 has a key")],
)
def test_what_a_course_cannot_hold_is_refused_with_its_line(text, problem):
    with pytest.raises(RequestError, match=problem):
        parse_yaml(text.encode())


def test_reading_stops_at_the_limit_on_values(monkeypatch):
    monkeypatch.setattr(course_yaml, "MAX_VALUES", 5)
    assert parse_yaml(b"a: [b, c]") == {"a": ["b", "c"]}
    with pytest.raises(TooLarge, match="more than 5"):
        parse_yaml(b"a: [b, c, d, e, f, g, 'never closed")


@pytest.mark.parametrize("text", [b"a: b\nc: 'd\ne: f\ng: h", b"a: b\nc: d: e", b"a: b\n- c"])
def test_bad_syntax_is_explained_in_the_readers_language_with_its_line(text):
    with pytest.raises(RequestError) as refused:
        parse_yaml(text)
    assert "dòng 2 sai cú pháp" in translate(refused.value.message, "vi")
