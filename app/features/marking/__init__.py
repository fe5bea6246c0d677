"""What follows grading: marks, regrades, the gradebook and item analysis."""
