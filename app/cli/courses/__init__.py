from app.cli.lazy import LazyGroup

command = LazyGroup(
    "courses",
    help="Load, copy and export courses and skills.",
    package=__name__,
    places={
        "list": "listing:list_",
        "load": "loading:load_",
        "skills": "loading:skills",
        "copy": "copying:copy",
        "export": "exporting:export",
        "answers": "answer_log:answers",
    },
)
