from app.cli.lazy import LazyGroup

command = LazyGroup(
    "org",
    help="Create and list organisations.",
    package=__name__,
    places={
        "create": "creating:create",
        "list": "listing:list_",
    },
)
