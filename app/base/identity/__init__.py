"""Organisations, their users, and the secrets that stand for them."""
