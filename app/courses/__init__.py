"""What is taught and to whom. It knows nothing of who answered what."""
