"""Export and erasure of everything that is held about one learner."""
