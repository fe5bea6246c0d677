"""The Celery app, its tasks and its beat schedule. The tasks only call functions of `app`."""
