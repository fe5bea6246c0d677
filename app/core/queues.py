from enum import StrEnum


class Queue(StrEnum):
    """Each has a pool of its own, so that slow work never holds up grading."""

    GRADING = "grading"
    JOBS = "jobs"
    MODELS = "models"
    WEBHOOKS = "webhooks"
