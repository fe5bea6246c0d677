"""From a student's answers to their results: the intake and the post-quiz workflow."""
