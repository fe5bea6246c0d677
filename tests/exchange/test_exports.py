import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import app
from tests.exchange.questions import quizzes
from tests.exchange.reading import SAMPLES
from tests.exchange.uploads import upload
from tests.support.courses import choice, ladder

COURSE = "/api/courses/course"
YAML = {"Content-Type": "application/yaml"}
awkward = st.sampled_from(["null", "~", "No", "007", "1:30", "<<", "=", " a \n\n b\n", "a\r\nb"])
titles = awkward | st.text(st.characters(exclude_categories=["Cs"], min_codepoint=1), min_size=1)


def copied(site, school):
    """The course as another school has it, after loading this school's export."""
    other = site.new_school(in_process=True)
    exported = school.admin.call("GET", f"{COURSE}/export.yaml").content
    other.admin.put(COURSE, data=exported, headers=YAML)
    return other.admin.get(COURSE)


@settings(max_examples=25, suppress_health_check=[HealthCheck.too_slow])
@given(questions=quizzes(), title=titles.filter(str.strip))
def test_export_then_import_gives_the_same_course(sqlite_site, questions, title):
    school = sqlite_site.new_school(in_process=True)
    course = ladder(2, 1, max_attempts=2, closes_at="2030-01-01T07:00:00+07:00")
    course["quizzes"].append({"id": "007", "title": title, "questions": questions})
    course["activities"][0] |= {"body": title, "expected_seconds": 60}
    school.admin.put(COURSE, course | {"title": title})
    assert copied(sqlite_site, school) == school.admin.get(COURSE)


def test_the_sample_course_and_imported_images_survive_an_export(site, school):
    sample = (Path(app.__file__).parent / "demo/course.yaml").read_bytes()
    school.admin.put(COURSE, data=sample, headers=YAML)
    file = upload("shapes.xml", (SAMPLES / "shapes.xml").read_bytes())
    school.admin.post(f"{COURSE}/questions/import", **file)
    course = copied(site, school)
    assert course == school.admin.get(COURSE)
    assert course["images"]
    assert course["knowledge_packages"]


def test_a_quiz_exported_as_gift_imports_as_itself(school):
    teacher, [student] = school.open_class(ladder(1))
    gift = teacher.call("GET", "/api/quizzes/quiz0/export.gift")
    assert "Quiz 0.gift" in gift.headers["Content-Disposition"]
    reply = teacher.post(f"{COURSE}/questions/import", **upload("Quiz 0.gift", gift.content))
    assert (reply["created"], reply["updated"], reply["unchanged"]) == (0, 0, 4)
    for path in ("/api/quizzes/quiz0/export.gift", f"{COURSE}/export.yaml"):
        student.refused(403, "GET", path)
        school.users("teacher")[0].refused(404, "GET", path)


def test_gift_carries_an_image_whose_name_is_escaped_in_its_address(sqlite_school):
    image = {"name": "hình 1.gif", "media_type": "image/gif", "data": "R0lGODlh"}
    quiz = {"id": "quiz", "title": "Q", "questions": [choice("q", text="![](image:hình%201.gif)")]}
    sqlite_school.admin.put(COURSE, {"title": "T", "quizzes": [quiz], "images": [image]})
    assert (
        "base64,R0lGODlh)" in sqlite_school.admin.call("GET", "/api/quizzes/quiz/export.gift").text
    )


def test_a_title_stays_text_in_the_files_name(sqlite_school):
    sqlite_school.admin.put(COURSE, {"title": '../Đội "A"\r\nX-Other: 1'})
    headers = sqlite_school.admin.call("GET", f"{COURSE}/export.yaml").headers
    assert headers["Content-Disposition"].endswith("''%C4%90%E1%BB%99i%20A%20X-Other%201.yaml")


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_each_template_imports_as_it_is(sqlite_school, format):
    teacher, _ = sqlite_school.open_class({"title": "Maths"})
    for kind, path, created in (
        ("skills", f"{COURSE}/skills/import", 3),
        ("questions", f"{COURSE}/questions/import", 9),
        ("roster", "/api/classes/class/roster", 2),
    ):
        template = teacher.call("GET", f"/api/templates/{kind}.{format}").content
        assert teacher.post(path, **upload(f"{kind}.{format}", template))["created"] == created


def test_the_commands_load_import_and_export(sqlite_site, sqlite_school, tmp_path):
    def run(*arguments):
        return sqlite_site.cli(*arguments, "--org", sqlite_school.id).stdout

    (course := tmp_path / "course.yaml").write_text("title: Maths")
    run("courses", "load", "course", course)
    sqlite_school.open_class(students=0)
    run("questions", "import", "course", SAMPLES / "oceans.txt", "--quiz", "oceans")
    assert "=Sông Hồng" in run("questions", "export", "oceans")
    roster = run("classes", "roster", "class", SAMPLES / "roster.csv", "--url", "https://a.example")
    assert "007,Học Sinh Một" in run("classes", "gradebook", "class")
    assert json.loads(roster)["students"][0]["login_url"].startswith(
        "https://a.example/login/link/"
    )
