"""A course's activities, knowledge packages and images."""
