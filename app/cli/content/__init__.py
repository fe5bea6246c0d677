from app.cli.lazy import LazyGroup

command = LazyGroup(
    "content",
    help="Produce lessons and sweep for weak ones. A running server or worker does the work.",
    package=__name__,
    places={
        "produce": "producing:produce",
        "reviews": "reviewing:list_reviews",
        "drafts": "reviewing:drafts",
        "approve": "reviewing:approve",
        "reject": "reviewing:reject",
        "rollback": "reviewing:rollback",
        "sweep": "sweeping:sweep",
        "stop-trial": "sweeping:stop_trial",
        "analytics": "reporting:analytics",
        "shortages": "reporting:shortages",
        "effects": "reporting:effects",
        "trials": "reporting:trials",
    },
)
