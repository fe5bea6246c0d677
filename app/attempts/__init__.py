"""What students handed in, how it is graded, and when it is released. It knows no mastery."""
