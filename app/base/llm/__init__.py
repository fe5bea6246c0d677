"""Calls to any OpenAI-compatible endpoint, with validated replies."""
