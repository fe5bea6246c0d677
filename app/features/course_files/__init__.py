"""A whole course in and out, and the images that it serves."""
