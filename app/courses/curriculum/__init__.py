"""Courses, their skills, and the prerequisites between skills."""
