"""A course as YAML."""

from typing import Any

import yaml

from app.core.errors import Refusal

MAX_DEPTH = 32
NULL = "tag:yaml.org,2002:null"


class TextLoader(yaml.CSafeLoader):
    """Leaves scalars as they were typed, for the schemas to read.

    YAML's own guesses make `007` a 7, the option `No` a boolean, and `1:30` ninety.
    """

    yaml_implicit_resolvers = {  # noqa: RUF012
        first: [resolver for resolver in resolvers if resolver[0] == NULL]
        for first, resolvers in yaml.CSafeLoader.yaml_implicit_resolvers.items()
    }


def parse_yaml(text: bytes) -> Any:
    try:
        _check_shape(text)
        return yaml.load(text, TextLoader)
    except (yaml.YAMLError, ValueError, LookupError, AttributeError) as error:
        raise Refusal(f"This is not YAML: {error}", code="malformed_body") from None


def _check_shape(text: bytes) -> None:
    """Aliases can multiply a small file without limit, and deep nesting overflows the C stack."""
    depth = 0
    for event in yaml.parse(text, TextLoader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH or isinstance(event, yaml.AliasEvent):
            problem = "is nested too deeply" if depth > MAX_DEPTH else "uses an alias; spell it out"
            line = event.start_mark.line + 1 if event.start_mark else 1
            raise ValueError(f"line {line} {problem}.")
