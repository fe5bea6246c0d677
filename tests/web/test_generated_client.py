"""A client that openapi-python-client generates from the document, against a real server."""

import importlib
import json
import re
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from app.base.web.openapi import operations
from engines.grading import TYPES
from tests.engines.grading.asking import form
from tests.support.courses import ladder
from tests.web.furnished import furnish

PACKAGE = "quizloop_client"
TEMPLATE = {
    "id": "template",
    "type": "numeric",
    "text": "How far is <<a>> m and <<a>> m?",
    "variables": [{"name": "a", "min": 2, "max": 9}],
    "answers": [{"value": "<<2*a>>", "tolerance": "0.1"}],
    "unit": "m",
    "passage": "A walk.",
}
QUESTIONS = [*(form(kind, id=kind) for kind in TYPES), TEMPLATE]


class Api:
    """Calls the generated functions by name, as one user."""

    def __init__(self, user, document):
        self.operations = document().operations
        self.client = importlib.import_module(PACKAGE).AuthenticatedClient(
            user.school.site.url,
            user.token,
            raise_on_unexpected_status=True,
            httpx_args={"trust_env": False},
        )

    def __getattr__(self, name):
        [tag] = self.operations[name]["tags"]
        module = importlib.import_module(f"{PACKAGE}.api.{tag}.{name}")

        def call(*arguments, **options):
            reply = module.sync_detailed(*arguments, client=self.client, **options)
            assert reply.status_code < 300, reply.content
            if hasattr(reply.parsed, "to_dict"):
                assert_nothing_is_lost(json.loads(reply.content), reply.parsed.to_dict(), name)
            elif reply.content not in (b"", b"null"):
                assert reply.parsed, name
            return reply.parsed

        return call


def assert_nothing_is_lost(sent, parsed, path):
    """A client drops fields if it takes an object for the wrong member of a union."""
    if isinstance(sent, dict):
        for name, value in sent.items():
            assert name in parsed, f"{path}.{name}"
            assert_nothing_is_lost(value, parsed[name], f"{path}.{name}")
    elif isinstance(sent, list):
        for one, other in zip(sent, parsed, strict=True):
            assert_nothing_is_lost(one, other, path)
    elif sent != parsed:
        assert datetime.fromisoformat(sent) == datetime.fromisoformat(parsed), path


@pytest.fixture(scope="module")
def models(sqlite_site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("client")
    served = sqlite_site.new_school().admin.call("GET", "/api/openapi.json")
    (folder / "openapi.json").write_bytes(served.content)
    (folder / "config.yaml").write_text("post_hooks: []")  # They only format the code.
    options = f"--path openapi.json --config config.yaml --meta none --output-path {PACKAGE}"
    command = [sys.executable, "-m", "openapi_python_client", "generate", "--fail-on-warning"]
    done = subprocess.run([*command, *options.split()], cwd=folder, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield importlib.import_module(f"{PACKAGE}.models")


def answer_to(question, models):
    """An answer that uses only what the typed question offers."""
    match question:
        case models.SingleChoiceShownQuestion() | models.TrueFalseShownQuestion():
            return {"selected_option_id": question.options[0].id}
        case models.MultipleChoiceShownQuestion():
            return {"selected_option_ids": [option.id for option in question.options[:2]]}
        case models.MatchingShownQuestion():
            pairs = {prompt.id: question.choices[0].id for prompt in question.prompts}
            return {"matches": models.Matches.from_dict(pairs)}
        case models.OrderingShownQuestion():
            return {"order": [item.id for item in question.items]}
        case models.StatementsShownQuestion():
            verdicts = {statement.id: True for statement in question.statements}
            return {"verdicts": models.Verdicts.from_dict(verdicts)}
        case models.ClozeShownQuestion():
            gaps = models.GapAnswers()
            for gap in question.gaps:
                gaps[gap.id] = "2.75"
                if isinstance(gap, models.SingleChoiceShownGap):
                    gaps[gap.id] = gap.options[0].id
                elif isinstance(gap, models.MultipleChoiceShownGap):
                    gaps[gap.id] = [gap.options[0].id]
            return {"gaps": gaps}
    return {"answer_text": "2.75"}


def test_it_sets_and_takes_a_timed_exam_with_every_type_of_question(
    models, sqlite_school, document
):
    owner, [pupil, _] = sqlite_school.open_class({"title": "Course"}, students=2)
    teacher, student = Api(owner, document), Api(pupil, document)
    exam = {"id": "exam", "title": "Exam", "mode": "exam", "time_limit_seconds": 600}
    exam["questions"] = [*QUESTIONS, {"draw": 1, "tags": ["spare"]}]
    course = {"quizzes": [exam], "questions": [form("numeric", id="spare", tags=["spare"])]}
    teacher.save_course("course", body=models.Course.from_dict(course))
    authored = teacher.get_quiz("exam").questions
    assert isinstance(authored[-1], models.Draw)
    assert [one.correct for one in authored[list(TYPES).index("true_false")].options].count(
        True
    ) == 1
    teacher.change_question("essay", body=models.QuestionChange(points=4))
    assert {question.type_ for question in teacher.list_questions().items} == set(TYPES)
    assert student.get_quiz("exam").questions is None

    attempt = student.start_attempt("exam")
    assert (attempt.deadline - attempt.started_at).total_seconds() == 600
    assert {question.type_ for question in attempt.questions} == set(TYPES)
    *answers, last = (
        models.SavedAnswer(question_id=question.id, **answer_to(question, models))
        for question in attempt.questions
    )
    for answer in answers:
        student.save_answers(attempt.id, body=models.Save([answer]))
    assert student.get_attempt(attempt.id).answers == answers
    accepted = student.submit_attempt(attempt.id, body=models.Finish([last]))
    sqlite_school.wait_for(accepted.workflow_id)

    held = student.get_results(accepted.submission_id)
    assert (held.released, held.recommendation) == (False, None)
    assert [one.key for one in held.answers] == [None] * len(attempt.questions)
    teacher.mark_answer(accepted.submission_id, "essay", body=models.Mark(score=3))
    teacher.release_results("exam")
    released = student.get_results(accepted.submission_id)
    results = {one.question_id: one for one in released.answers}
    assert (results["essay"].score, results["essay"].max_score) == (3, 4)
    assert results["numeric"].is_correct
    assert results["numeric"].key.accepted[0].value == "2.75"
    assert results["cloze"].key.accepted["top"].accepted == ["numerator"]
    assert sorted(results["ordering"].response.order) == sorted(results["ordering"].key.order)
    printed = teacher.make_print_set("exam", body=models.NewPrintSet(count=1))
    [variant] = teacher.list_variants(printed.id).items
    assert [one.key for one in variant.questions if one.question.id == "cloze"] == [
        results["cloze"].key
    ]


def test_it_practises_until_the_goal_is_mastered(models, sqlite_school, document):
    _, [pupil] = sqlite_school.open_class(ladder())
    student = Api(pupil, document)
    session = student.start_practice(body=models.PracticeStart("course", skill_id="k0"))
    step, verdicts = session.step, []
    while step.type_ in ("question", "activity"):
        answer = models.PracticeAnswer(selected_option_id="a" if step.question else None)
        finished = student.finish_step(session.id, step.id, body=answer)
        if step.question:
            assert finished.result.key.selected_option_id in {o.id for o in step.question.options}
            verdicts.append(finished.result.verdict)
        step = finished.step
    assert (step.type_, set(verdicts)) == ("done", {"right"})


def test_it_reads_a_recommendation_that_is_null(models, sqlite_school, document):
    _, [pupil] = sqlite_school.open_class({"title": "Nothing to recommend"})
    assert Api(pupil, document).get_recommendation(pupil.id) is None


def test_it_polls_for_changes(models, sqlite_school, document):
    admin = Api(sqlite_school.admin, document)
    first = admin.list_users(since=datetime.fromtimestamp(0, UTC))
    [pupil] = sqlite_school.users("student")
    assert [user.id for user in admin.list_users(since=first.next_since).items] == [pupil.id]


@pytest.mark.parametrize("database", ["sqlite"])
def test_it_reads_every_route(models, open_site, receiver, document):
    ours = furnish(open_site.new_school(), receiver.url)
    people = {role: Api(user, document) for role, user in ours.people.items()}
    for method, rule, operation in operations(open_site.app):
        if method == "GET":
            ids = ours.ids_for(rule) | ({"name": "roster.xlsx"} if "templates" in rule.rule else {})
            path = [ids[name] for name in re.findall(r"<(\w+)>", rule.rule)]
            for role in operation.roles:
                getattr(people[role], operation.view.__name__)(*path)
