"""The reply of a route that starts a workflow."""

from marshmallow import Schema, fields


class StartedSchema(Schema):
    """The reply of every route that starts a workflow."""

    workflow_id = fields.String(required=True)
