from tests.learners.by_hand import work_through
from tests.support.courses import ladder, picks


def test_each_attempt_in_flight_gets_the_gaps_and_advice_of_its_own_moment(new_site, database):
    site = new_site(database)
    course = ladder(questions=10, mode="homework", show_answers="never")
    _, [student] = site.new_school(in_process=True).open_class(course)
    sheets = ["b" * 10] + ["a" * 10] * 5
    accepted = [student.hand_in("quiz0", picks(0, sheet)) for sheet in sheets]
    work_through(site)

    teacher = student.school.admin
    first, last = teacher.results(accepted[0]), teacher.results(accepted[-1])
    [gap] = first["gaps"]
    assert (gap["skill_id"], gap["mastery"]) == ("k0", first["mastery_updates"][0]["after"])
    assert first["recommendation"]["activity_id"] == "read0"
    assert (last["gaps"], last["recommendation"]["skill_id"]) == ([], "k1")
    assert student.get(f"/api/learners/{student.id}/recommendation") == last["recommendation"]
