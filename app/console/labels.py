"""What pages call the API's roles and a workflow's statuses."""

from flask_babel import lazy_gettext

ROLE_NAMES = {
    "student": lazy_gettext("Student"),
    "teacher": lazy_gettext("Teacher"),
    "volunteer": lazy_gettext("Volunteer"),
    "admin": lazy_gettext("Admin"),
}

# Each status has a label and the colour class of its badge.
STATUSES = {
    "pending": (lazy_gettext("Pending"), ""),
    "running": (lazy_gettext("Running"), "info"),
    "retrying": (lazy_gettext("Retrying"), "warn"),
    "waiting_human": (lazy_gettext("Waiting for a person"), "warn"),
    "waiting_quota": (lazy_gettext("Waiting for the daily limit"), "warn"),
    "failed": (lazy_gettext("Failed"), "bad"),
    "completed": (lazy_gettext("Completed"), "good"),
    "cancelled": (lazy_gettext("Cancelled"), ""),
}
