"""Where a whole class stands."""
