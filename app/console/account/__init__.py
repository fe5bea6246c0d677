"""The pages by which anyone signs in, and their own account."""
