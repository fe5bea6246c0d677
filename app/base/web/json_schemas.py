"""Turns marshmallow schemas into JSON schemas from which a generator makes well-named classes."""

from typing import Any

from apispec.ext.marshmallow import MarshmallowPlugin
from apispec.ext.marshmallow.common import resolve_schema_instance
from apispec.ext.marshmallow.openapi import OpenAPIConverter
from marshmallow import fields

from app.core.shapes import AnyOf, ByType, Record, constant, type_name

Json = dict[str, Any]


class SchemaConverter(OpenAPIConverter):
    def init_attribute_functions(self) -> None:
        super().init_attribute_functions()  # type: ignore[no-untyped-call]
        # The last function makes a property nullable, so it needs what these add.
        self.attribute_functions[-1:-1] = [self._record, self._named_map, self._constant]

    def schema2jsonschema(self, schema: Any) -> Json:
        instance = resolve_schema_instance(schema)
        if isinstance(instance, AnyOf):
            return {"anyOf": list(map(self.resolve_nested_schema, instance.shapes))}
        if isinstance(instance, ByType):
            return self._by_type(instance)
        return dict(super().schema2jsonschema(schema))  # type: ignore[no-untyped-call]

    def field2pattern(self, field: fields.Field[Any], **kwargs: Any) -> Json:
        """JSON Schema has JavaScript's regular expressions, and looks for a match anywhere."""
        if pattern := super().field2pattern(field, **kwargs).get("pattern"):
            return {"pattern": "^" + pattern.removeprefix("(?a)").replace(r"\Z", "$")}
        return {}

    def _by_type(self, union: ByType) -> Json:
        """Each type gets a schema with a name of its own, such as SingleChoiceQuestion."""
        suffix, refs = self.schema_name_resolver(union), {}
        for kind, own in union.types.items():
            described = self.fields2jsonschema(  # type: ignore[no-untyped-call]
                {**union.fields, **own.fields, union.discriminator: constant(kind)}
            )
            name = type_name(kind) + suffix
            refs[kind] = self._named(name, described | {"additionalProperties": False})
        mapping = {kind: ref["$ref"] for kind, ref in refs.items()}
        discriminator = {"propertyName": union.discriminator, "mapping": mapping}
        return {"oneOf": list(refs.values()), "discriminator": discriminator}

    def _record(self, field: fields.Field[Any], **_: Any) -> Json:
        if isinstance(field, Record):
            return dict(self.resolve_nested_schema(field.shape))  # type: ignore[no-untyped-call]
        return {}

    def _named_map(self, field: fields.Field[Any], ret: Json) -> Json:
        """A `Dict` with a title is one class in a client, however many schemas have it."""
        if not (isinstance(field, fields.Dict) and "title" in ret):
            return {}
        described = {key: ret.pop(key) for key in list(ret)}
        name = described.pop("title")
        if name in self.spec.components.schemas:
            return self._ref(name)
        return self._named(name, described)

    def _constant(self, field: fields.Field[Any], **_: Any) -> Json:
        return {"const": field.metadata["const"]} if "const" in field.metadata else {}

    def _named(self, name: str, described: Json) -> Json:
        self.spec.components.schema(name, described)
        return self._ref(name)

    def _ref(self, name: str) -> Json:
        return self.spec.components.get_ref("schema", name)


class SchemaPlugin(MarshmallowPlugin):
    Converter = SchemaConverter
