"""The five tasks that every submission goes through. Each retries after 2, 4 and 8 seconds."""

from tasks.declare import step_task

grade = step_task("post_quiz.grade", retries=3, backoff=2, timeout=30)
evidence = step_task("post_quiz.evidence", retries=3, backoff=2, timeout=30)
mastery = step_task("post_quiz.mastery", retries=3, backoff=2, timeout=30)
diagnose = step_task("post_quiz.diagnose", retries=3, backoff=2, timeout=30)
recommend = step_task("post_quiz.recommend", retries=3, backoff=2, timeout=30)
