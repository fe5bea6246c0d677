"""Writing quizzes and questions, and setting them for classes."""
