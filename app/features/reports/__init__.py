"""Reports on the mastery and the gaps of a whole class."""
