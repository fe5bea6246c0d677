"""A right answer stays right when its question's words and key are both corrected."""

from tests.exchange.uploads import upload
from tests.marking.sittings import regrade, results_of

GAPS = "// [id:capitals]\nFrance has {=Pariss ~Lyon} and Italy has {=Rome ~Bern} as capital.\n"


def ids_by_text(parts):
    return {part["text"]: part["id"] for part in parts}


def test_an_entry_may_be_reworded_and_moved_before_one_regrade(sqlite_school):
    planets = {"id": "p", "type": "ordering", "text": "?", "items": ["Venuss", "Mercury", "Earth"]}
    quiz = {"id": "quiz0", "title": "Planets", "questions": [planets]}
    teacher, [student] = sqlite_school.open_class({"title": "Course", "quizzes": [quiz]})
    ids = ids_by_text(student.get("/api/quizzes/quiz0")["questions"][0]["items"])
    order = [ids[text] for text in ("Mercury", "Venuss", "Earth")]
    taken = student.take("quiz0", [{"question_id": "p", "order": order}])
    teacher.patch("/api/questions/p", {"items": ["Mercury", "Venus", "Earth"]})
    regrade(teacher)
    assert (taken["score"], results_of(teacher, taken)["score"]) == (0, 1)


def test_the_options_of_a_gap_keep_their_ids_when_a_corrected_file_is_imported(sqlite_school):
    teacher, [student] = sqlite_school.open_class({"title": "Course"})
    url = "/api/courses/course/questions/import?quiz_id=quiz0&mode=practice"
    teacher.post(url, **upload("gaps.gift", GAPS))
    [question] = student.get("/api/quizzes/quiz0")["questions"]
    picked = zip(question["gaps"], ("Pariss", "Rome"), strict=True)
    gaps = {gap["id"]: ids_by_text(gap["options"])[text] for gap, text in picked}
    taken = student.take("quiz0", [{"question_id": question["id"], "gaps": gaps}])
    assert teacher.post(url, **upload("gaps.gift", GAPS.replace("Pariss", "Paris")))["updated"] == 1
    regrade(teacher)
    assert results_of(teacher, taken)["score"] == 1
