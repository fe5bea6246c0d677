"""Question banks in the formats that schools already have. Nothing here needs a database."""
