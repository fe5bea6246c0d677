from app.cli.lazy import LazyGroup

command = LazyGroup(
    "classes",
    help="Import rosters and export gradebooks.",
    package=__name__,
    places={
        "roster": "rosters:roster",
        "gradebook": "sheets:gradebook",
        "mastery": "sheets:mastery",
        "marks": "sheets:marks",
    },
)
