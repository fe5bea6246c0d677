"""The Flask application, and what every route shares: the guard, errors and OpenAPI."""
