"""Signed HTTP calls that tell other systems about events."""
