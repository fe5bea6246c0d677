"""The `quizloop` command, changed to kill its own process when it grades the answer "die"."""

import os
import signal

from app.cli import main
from engines.grading import Question

grade = Question.grade


def grade_or_die(question, response, locale):
    if response.answer_text == "die":
        os.kill(os.getpid(), signal.SIGKILL)
    return grade(question, response, locale)


if __name__ == "__main__":
    Question.grade = grade_or_die
    main(prog_name="quizloop")
