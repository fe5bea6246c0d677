import json

from tests.marking.sittings import keyed, mark_url, regrade
from tests.support.courses import ladder, picks
from tests.support.faults import plant_scores


def test_a_wrong_key_is_flagged_until_it_is_fixed_and_regraded(school):
    teacher, students = school.open_class(ladder(questions=6), 15)
    colleague, _ = school.open_class(id="other")
    for rank, student in enumerate(students):
        known = rank // 3 + 1
        student.hand_in("quiz0", picks(0, ("c" if rank > 3 else "b") + ("a" * known).ljust(5, "b")))
    students[0].hand_in("quiz0", picks(0, "aaaaaa"))
    school.settle()
    url = "/api/quizzes/quiz0/analysis"

    analysis = teacher.get(url)
    suspect, *sound = analysis["items"]
    assert analysis["submissions"] == 15
    assert [option["count"] for option in suspect["options"]] == [0, 4, 11]
    assert suspect["suspected_key"]["selected_option_id"] == "c"
    assert ["suspect_key" in item["flags"] for item in analysis["items"]] == [True] + [False] * 5
    assert [item["facility"] for item in sound] == [1, 0.8, 0.6, 0.4, 0.2]
    assert teacher.get(f"{url}?attempts=last")["items"][0]["options"][0]["count"] == 1
    assert teacher.get(f"{url}?attempts=all")["submissions"] == 16
    assert (colleague.get(url)["submissions"], colleague.get(url)["alpha"]) == (0, None)

    teacher.patch("/api/questions/q0_0", {"options": keyed("c")})
    regrade(teacher)
    assert teacher.get(url)["items"][0]["flags"] == []
    assert teacher.get(url)["alpha"] > analysis["alpha"]


def test_students_who_gave_the_same_answers_keep_their_own_scores(site):
    school = site.new_school()
    teacher, students = school.open_class(ladder(questions=2), 6)
    given = zip(students, ("ab", "ab", "ab", "ba", "bb", "ab"), strict=True)
    taken = [student.take("quiz0", picks(0, options)) for student, options in given]
    teacher.put(mark_url(taken[2], "q0_0"), {"score": 0.25})
    teacher.put(mark_url(taken[2], "q0_1"), {"score": 0.75})
    # An earlier release may have graded the same answer in another way.
    plant_scores(site, taken[-1], q0_0=1, q0_1=1)

    school.in_process = True
    items = teacher.get("/api/quizzes/quiz0/analysis")["items"]
    assert [item["facility"] for item in items] == [3.25 / 6, 2.75 / 6]
    assert [[one["count"] for one in item["options"]] for item in items] == [[4, 2, 0], [1, 5, 0]]


def test_the_command_line_regrades_and_analyses(sqlite_school):
    teacher, [student] = sqlite_school.open_class(ladder())
    student.take("quiz0", picks(0, "caaa"))
    teacher.patch("/api/questions/q0_0", {"options": keyed("c")})

    def run(verb):
        done = sqlite_school.site.cli("quizzes", verb, "quiz0", "--org", sqlite_school.id)
        return json.loads(done.stdout)

    assert [(change["before"], change["after"]) for change in run("regrade")["changes"]] == [(3, 4)]
    assert run("analyse") == teacher.get("/api/quizzes/quiz0/analysis")
