"""What the features share, apart from the plumbing in `core`. It knows nothing of courses."""
