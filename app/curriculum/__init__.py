"""Courses: skills and their prerequisites, activities, knowledge packages and images."""
