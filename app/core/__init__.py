"""What every feature stands on: settings, the database, errors and the web plumbing."""
