"""Runs the roles: all in one process, or each in its own."""
