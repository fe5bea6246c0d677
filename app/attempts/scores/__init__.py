"""The score that counts for a student on a quiz, and how others hear that it has changed."""
