"""A course as YAML."""

from typing import Any, NoReturn

import yaml

from app.core.collections import first_repeat
from app.core.errors import Refusal

MAX_DEPTH = 32
NULL = "tag:yaml.org,2002:null"
PLAIN_TAGS = (None, "!", "tag:yaml.org,2002:str")


class TextLoader(yaml.CSafeLoader):
    """Leaves scalars as they were typed, for the schemas to read.

    YAML's own guesses make `007` a 7, the option `No` a boolean, and `1:30` ninety.
    """

    yaml_implicit_resolvers = {  # noqa: RUF012
        first: [resolver for resolver in resolvers if resolver[0] == NULL]
        for first, resolvers in yaml.CSafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """Of a key that is given twice, YAML would silently drop the first value."""
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            name = first_repeat(key.value for key, _ in node.value)
            again = [key for key, _ in node.value if key.value == name] or [node]
            _refuse(again[-1], f"gives {name!r} a second time")
        return mapping


def parse_yaml(text: bytes) -> Any:
    try:
        _check_shape(text)
        return yaml.load(text, TextLoader)
    except (yaml.YAMLError, ValueError) as error:
        raise Refusal(f"This is not YAML: {error}", code="malformed_body") from None


def _check_shape(text: bytes) -> None:
    """Aliases can multiply a small file without limit, and deep nesting overflows the C stack."""
    depth = 0
    for event in yaml.parse(text, TextLoader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            _refuse(event, "is nested too deeply")
        if isinstance(event, yaml.AliasEvent):
            _refuse(event, "uses an alias; spell it out")
        if getattr(event, "tag", None) not in PLAIN_TAGS:
            _refuse(event, "has a tag; leave it out, or put text that starts with ! in quotes")


def _refuse(place: yaml.Event | yaml.Node, problem: str) -> NoReturn:
    raise ValueError(f"line {place.start_mark.line + 1 if place.start_mark else 1} {problem}.")
