"""Finds text that would reach a person untranslated, where the type checker cannot."""

import ast

import pytest

from app.core import errors
from app.core.nouns import NOUNS
from tests.support.site import ROOT

# For each function that names a kind of thing, the position of that argument.
KIND_ARGUMENTS = {
    "NotFound": 0,
    "no_such": 0,
    "need": 2,
    "require": 2,
    "save_parts": 2,
    "_need": 3,
    "need_part": 4,
}
REFUSALS = {
    name
    for name, value in vars(errors).items()
    if isinstance(value, type) and issubclass(value, errors.RequestError)
} - {"NotFound"}


def called(call):
    return getattr(call.func, "attr", None) or getattr(call.func, "id", None)


def is_plain(node):
    """Whether the expression is, or holds, text that is not a `Message`."""
    match node:
        case ast.Constant(value=str()) | ast.JoinedStr():
            return True
        case ast.BinOp(op=ast.Add() | ast.Mod()):
            return is_plain(node.left) or is_plain(node.right)
        case ast.IfExp():
            return is_plain(node.body) or is_plain(node.orelse)
        case ast.List(elts=parts) | ast.Tuple(elts=parts) | ast.Dict(values=parts):
            return any(map(is_plain, parts))
        case ast.Call(func=ast.Attribute(attr="format" | "join", value=text)):
            return is_plain(text)
        case ast.Call():
            return called(node) in ("str", "gettext")
    return False


def gives_plain_error(call):
    keywords = {keyword.arg: keyword.value for keyword in call.keywords}
    if called(call) == "ValidationError":
        return is_plain(call.args[0] if call.args else keywords["message"])
    if called(call) in REFUSALS:
        return is_plain(call.args[0])
    if ast.unparse(call.func) in ("Invalid.field", "Invalid.fields"):
        return is_plain(call.args[-1])
    if ast.unparse(call.func).startswith("validate."):
        # The shared messages of `Range` describe inclusive bounds.
        is_exclusive = bool({"min_inclusive", "max_inclusive"} & keywords.keys())
        return is_plain(keywords["error"]) if "error" in keywords else is_exclusive
    return is_plain(keywords.get("error_messages"))


@pytest.fixture(scope="module")
def calls():
    return [
        (f"{path.relative_to(ROOT)}:{node.lineno}", node)
        for path in (ROOT / "app").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call)
    ]


@pytest.mark.parametrize(
    ("source", "plain"),
    [
        ("ValidationError('Bad.')", True),
        ("ValidationError({'name': [f'{x} is bad.']})", True),
        ("ValidationError(str(error))", True),
        ("Conflict(gettext('Taken.'))", True),
        ("validate.Length(min=1, error='At least {min}.')", True),
        ("validate.Range(0, min_inclusive=False)", True),
        ("Text(error_messages={'required': 'Give it.'})", True),
        ("ValidationError(Message('bad', 'Bad.'), 'name')", False),
        ("ValidationError(BAD.format(most=1))", False),
    ],
)
def test_the_search_tells_plain_text_from_a_message(source, plain):
    assert gives_plain_error(ast.parse(source, mode="eval").body) is plain


def test_no_refusal_or_validation_error_is_plain_text(calls):
    assert [where for where, call in calls if gives_plain_error(call)] == []


def test_every_kind_of_thing_has_a_noun(calls):
    kinds = {
        argument.value
        for _, call in calls
        if (position := KIND_ARGUMENTS.get(called(call))) is not None
        for argument in call.args[position : position + 1]
        if isinstance(argument, ast.Constant)
    }
    assert {"quiz", "class"} <= kinds
    assert kinds - NOUNS.keys() == set()
