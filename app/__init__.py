"""The application. Its folders are layers, which docs/architecture.md shows from top to bottom."""
