"""Making and changing organisations and their users."""
