import pytest

from tests.support.courses import ladder, picks
from tests.support.statements import statements

REPORTS = [f"/api/classes/class/{name}" for name in ("mastery", "gaps", "missing-material")]


def test_a_teacher_sees_the_grid_who_is_stuck_on_what_and_what_lacks_material(school):
    course = ladder()
    course["activities"] = [a for a in course["activities"] if a["id"][-1] == "0"]
    teacher, [an, binh, chi, absent] = school.open_class(course, students=4)
    for student, marks in ((an, "bbbb"), (binh, "aaaa"), (chi, "aaaa")):
        student.take("quiz0", picks(0, marks))
        student.take("quiz1", picks(1, "bbbb"))
    grid, groups, missing = map(teacher.get, REPORTS)

    rows = {row["student_id"]: row for row in grid["items"]}
    assert rows[absent.id]["skills"] == {}
    own = an.get(f"/api/learners/{an.id}/mastery")["items"][0]
    assert rows[an.id]["skills"]["k0"] == {
        "mastery": own["mastery"],
        "evidence_count": 4,
        "status": "learning",
        "is_gap": True,
    }
    assert [
        (skill["students_assessed"], skill["students_mastered"], skill["has_material"])
        for skill in grid["skills"]
    ] == [(3, 2, True), (3, 0, False), (0, 0, False)]
    page = teacher.get(f"{REPORTS[0]}?limit=3")
    assert (len(page["items"]), page["total"], page["skills"]) == (3, 4, grid["skills"])

    assert [
        (group["name"], [(one["student_id"], one["blocks"]) for one in group["students"]])
        for group in groups["items"]
    ] == [("Skill 1", [(binh.id, []), (chi.id, [])]), ("Skill 0", [(an.id, ["k1"])])]
    needs = [(skill["skill_id"], skill["students_with_gap"]) for skill in missing["items"]]
    assert needs == [("k1", 3), ("k2", 0)]


@pytest.mark.parametrize("report", REPORTS)
def test_a_report_is_for_the_classs_own_teachers(sqlite_school, report):
    _, [student] = sqlite_school.open_class(ladder())
    stranger, _ = sqlite_school.open_class(id="other")
    student.refused(403, "GET", report)
    stranger.refused(404, "GET", report)


def test_a_larger_class_takes_no_more_statements(sqlite_site):
    counts = []
    for size in (2, 60):
        teacher, _ = sqlite_site.new_school(in_process=True).open_class(ladder(), students=size)
        with statements(sqlite_site) as seen:
            for report in REPORTS:
                teacher.get(report)
        counts.append(len(seen))
    assert counts[0] == counts[1]
