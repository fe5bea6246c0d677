import pytest

from app.core.message_column import MARKER, MessageText
from engines.messages import Message


def stored_and_read(text):
    column = MessageText()
    return column.process_result_value(column.process_bind_param(text, None), None)


def test_a_message_keeps_its_code_and_its_inner_messages():
    inner = Message("inner", "Only {count} left.", count=3)
    read = stored_and_read(Message("outer", "{name}: {why}", name="{0}", why=inner))
    assert (read, read.code) == ("{0}: Only 3 left.", "outer")
    assert (read.parameters["why"].code, read.parameters["why"].parameters) == (
        "inner",
        {"count": 3},
    )


@pytest.mark.parametrize(
    "text", [None, "", "Plain.", MARKER + '{"code": "a", "template": "b", "parameters": {}}']
)
def test_plain_text_stays_plain(text):
    read = stored_and_read(text)
    assert (read, type(read)) == (text, type(text))
