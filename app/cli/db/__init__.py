from app.cli.lazy import LazyGroup

command = LazyGroup(
    "db",
    help="Migrate, back up or move the database.",
    package=__name__,
    places={
        "upgrade": "schema:upgrade",
        "check": "schema:check",
        "revision": "schema:revision",
        "backup": "copying:backup",
        "move": "copying:move",
    },
)
