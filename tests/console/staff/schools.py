from tests.support.courses import ladder, picks

MISKEYED = "q0_7"


def sit_the_miskeyed_quiz(school, suffix="", students=20):
    """Everyone takes quiz0, whose last key says "b" where "a" is right. The first do best."""
    course = ladder(skills=2, questions=8)
    last = course["quizzes"][0]["questions"][-1]
    last["text"] += suffix
    course["title"] += suffix
    course["skills"][0]["name"] += suffix
    for option in last["options"]:
        option |= {"correct": option["id"] == "b", "text": option["text"] + suffix}
    teacher, pupils = school.open_class(course, students, name=f"Student{suffix}")
    pupils.sort(key=lambda pupil: pupil.id)
    for place, pupil in enumerate(pupils):
        weak = "acbcbcb" + "bc"[place % 2]
        pupil.hand_in("quiz0", picks(0, "a" * 8 if place < students * 0.6 else weak))
    school.settle()
    return teacher, pupils
