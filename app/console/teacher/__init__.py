"""A teacher's pages, which an admin may open too."""
