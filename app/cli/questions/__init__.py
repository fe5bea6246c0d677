from app.cli.lazy import LazyGroup

command = LazyGroup(
    "questions",
    help="Convert, import and export question banks.",
    package=__name__,
    places={
        "convert": "converting:convert",
        "template": "templates:template",
        "import": "importing:import_",
        "export": "exporting:export",
        "export-bank": "exporting:export_bank",
    },
)
