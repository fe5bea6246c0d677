"""The schema history, for SQLite and PostgreSQL alike."""
