"""Quizzes, their questions' versions, and the rules for taking them."""
