from unittest.mock import ANY


def test_the_students_of_each_class_are_still_their_teachers_own(upgraded):
    teacher = upgraded.person("teacher_class_a")
    room = teacher.get("/api/classes/class_a")
    assert "never_started" in room["student_ids"]
    assert teacher.put("/api/classes/class_a", room) == room | {"updated_at": ANY}
    teacher.refused(422, "PUT", "/api/classes/class_a", room | {"student_ids": ["other_class"]})
    assert upgraded.school.count("lrn_class_admissions", "by_name") == 0
