"""The Celery side: thin named tasks, their retry policies and the beat schedule."""
