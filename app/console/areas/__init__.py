"""The pages. Each module here holds an `area`, which is found and registered at start."""
