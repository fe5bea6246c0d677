"""What is known of each learner: evidence, mastery, gaps and advice."""
