"""The commands, in an order in which each can succeed."""

import click

from app.cli import main

COMMANDS = """
--help
org list
db check
db upgrade
users list
users add extra Extra --role teacher
users password extra --password long-enough
users token extra
users revoke extra
users retire extra
workflows list
workflows status {workflow_id}
workflows logs {workflow_id}
workflows resume {failed}
workflows cancel {failed}
workflows restart {cancelled}
workflows requeue
courses list
courses export {course_id} course.yaml
courses load {course_id} course.yaml
courses skills {course_id} skills.csv --preview
courses answers {course_id} answers.csv
courses copy {course_id} copied
classes roster {class_id} roster.csv --url http://localhost --preview
classes gradebook {class_id} gradebook.xlsx
classes mastery {class_id} mastery.csv
classes marks {class_id} marks.xlsx
questions template template.xlsx
questions convert paper.docx
questions import {course_id} bank.gift --preview
questions export {quiz_id} quiz.gift
questions export-bank {course_id} whole.gift
quizzes analyse {quiz_id}
quizzes regrade closed --dry-run --no-wait
learners replay {course_id} --student {student_id}
learners import course more.csv
learners calibrate course
privacy export {student_id}
privacy erase student4 --yes
content reviews
content drafts {review}
content reject {review} --revision {revision} --reason Dull
content produce kp_frac
content approve {review} --revision {revision} --override-reason Fine
content rollback {review_id}
content stop-trial {trial} --keep old
content sweep
content analytics
content shortages
content effects
content trials
llm prompts prompts
evaluate --train log.csv --test more.csv
""".strip().splitlines()
ON_SQLITE_ONLY = "db backup backup.db"
# After it, every other command would have to name its school.
LAST = "org create Another"


class Arguments(dict):
    """The ids for a command line. What the command uses up is made when it is named."""

    def __init__(self, grown):
        super().__init__(grown.ids)
        self.grown = grown

    def __missing__(self, name):
        grown = self.grown
        if name == "revision":
            return grown.admin.get(f"/api/workflows/{grown.review()}/drafts")["revision"]
        if name in ("failed", "cancelled"):
            return grown.stopped_workflow(name)
        return getattr(grown, name)()


def names_of_commands():
    context = click.Context(main)
    commands = {name: main.get_command(context, name) for name in main.list_commands(context)}
    return {
        f"{name} {verb}".strip()
        for name, command in commands.items()
        for verb in getattr(command, "commands", [""])
    }
