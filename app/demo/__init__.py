"""A sample school, with invented people."""
