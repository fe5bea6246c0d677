"""Production: from a knowledge package to lessons that a person has approved."""
