"""Checks the JSON Web Tokens that an identity provider or an LMS has signed."""
