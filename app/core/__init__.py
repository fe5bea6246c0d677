"""The plumbing: settings, the database, the broker, errors and the message catalogue."""
