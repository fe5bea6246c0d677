"""Finding workflows, and reading their status and their logs."""
