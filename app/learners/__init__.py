"""What is known about each learner: evidence, mastery, gaps and recommendations."""
