"""What people do with courses and results. It knows nothing of pages or commands."""
