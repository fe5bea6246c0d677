"""Making classes, and adding and removing their members."""
