from tests.support.courses import choice, ladder, picks
from tests.support.model_replies import FRACTIONS
from tests.support.school import Client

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
    for place, pupil in enumerate(pupils):
        weak = "acbcbcb" + "bc"[place % 2]
        pupil.hand_in("quiz0", picks(0, "a" * 8 if place < students * 0.6 else weak))
    school.settle()
    return teacher, pupils


def every_page(teacher):
    """By name, an address of each page that staff read, for `School.open_class`'s class.

    To what the class has done it adds a late essay from everyone, a regrade and some drafts.
    """
    school, course = teacher.school, teacher.get("/api/courses/course")
    student_ids = teacher.get("/api/classes/class")["student_ids"]
    quiz, skill_id = course["quizzes"][0], course["skills"][0]["id"]
    essay = {"id": "essay", "type": "essay", "text": "Explain $x^2$."}
    closed = {"id": "closed", "title": "Essay", "closes_at": "2020-01-01", "questions": [essay]}
    package = {"id": "kp", "skill_id": skill_id, **FRACTIONS}
    timed = {"id": "timed", "title": course["title"], "time_limit_seconds": 3600}
    timed["questions"] = [choice("own"), {"draw": 1, "tags": ["easy"]}]
    added = {"questions": [choice("spare", tags=["easy"])], "knowledge_packages": [package]}
    teacher.put("/api/courses/course", {"quizzes": [closed, timed], **added})
    attempt_ids = []
    lesson = {"id": "lesson", "type": "reading", "title": course["title"], "body": "$x^2$"}
    teacher.put("/api/courses/course", {"activities": [lesson | {"skill_id": skill_id}]})
    earlier = {"title": course["title"], "skills": [{"id": "earlier", "name": course["title"]}]}
    school.admin.put("/api/courses/earlier", earlier)
    for issued in school.admin.post("/api/tokens", {"user_ids": student_ids})["tokens"]:
        student = Client(school, issued["user_id"], issued["token"])
        student.hand_in("closed", [{"question_id": "essay", "answer_text": "A square. " * 50}])
        attempt_ids.append(student.post("/api/quizzes/timed/attempts", {})["id"])
    teacher.post(f"/api/attempts/{attempt_ids[0]}/hand-in")
    printed = teacher.post("/api/quizzes/timed/print-sets", {"count": 2})["id"]
    live = "/classes/class/quizzes/timed/live"
    question_id = quiz["questions"][0]["id"]
    teacher.patch(f"/api/questions/{question_id}", {"points": 2})
    regrade = teacher.post(f"/api/quizzes/{quiz['id']}/regrade", {"dry_run": True})["workflow_id"]
    run = teacher.post("/api/knowledge-packages/kp/produce")["workflow_id"]
    terms = "/classes/class/terms"
    later = teacher.post(f"/api{terms}", {"name": "Later", "starts_on": "2080-01-01"})["id"]
    column = teacher.post(f"/api{terms}/first/columns", {"title": course["title"]})["id"]
    teacher.post(f"/api{terms}/first/report-cards")
    school.settle(600)
    draft = teacher.get(f"/api/workflows/{run}/drafts")["items"][-1]["id"]
    work = teacher.get(f"/api/submissions?quiz_id={quiz['id']}&limit=1")["items"][0]
    return {
        "Classes": "/classes",
        "Heat map": "/classes/class",
        "Skill graph": "/classes/class/skills",
        "The class on a skill": f"/classes/class/skills/{skill_id}",
        "Groups": "/classes/class/groups",
        "Needs you": "/classes/class/needs-you",
        "Topics": "/classes/class/topics",
        "A student's practice": f"/classes/class/students/{student_ids[0]}/practice",
        "Gradebook": "/classes/class/gradebook",
        "Term marks": f"{terms}/first",
        "A column of marks": f"/classes/class/columns/{column}",
        "Term settings": f"{terms}/{later}/settings",
        "Report cards": f"{terms}/first/report-cards",
        "Late work": "/classes/class/late",
        "The class's quizzes": "/classes/class/quizzes",
        "Setting a quiz": f"/classes/class/quizzes/{quiz['id']}",
        "Invigilating": live,
        "An attempt that has ended": f"{live}/{attempt_ids[0]}",
        "An open attempt": f"{live}/{attempt_ids[-1]}",
        "Students": "/classes/class/students",
        "A student": f"/classes/class/students/{student_ids[0]}",
        "Class settings": "/classes/class/settings",
        "Courses": "/courses",
        "A course": "/courses/course",
        "A new question": "/courses/course/questions/new?type=essay",
        "Course settings": "/courses/course/settings",
        "Skills": "/courses/course/skills",
        "A new skill": "/courses/course/new-skill",
        "A skill": f"/skills/{skill_id}",
        "Earlier skills": "/courses/course/earlier-skills",
        "Lessons": "/courses/course/lessons",
        "A new lesson": "/courses/course/lessons/new",
        "A lesson": "/lessons/lesson",
        "Copying a course": "/courses/course/next-year",
        "Moving on": "/classes/class/move-on",
        "Suggested skills": "/courses/course/skill-suggestions",
        "A skill's examples": f"/skills/{skill_id}/examples",
        "A proposal of skills": "/courses/course/skill-proposal",
        "Import": "/courses/course/import",
        "Packages": "/courses/course/packages",
        "A new package": "/courses/course/new-package",
        "A package": "/packages/kp",
        "The bank": "/courses/course/bank",
        "A new quiz": "/courses/course/new-quiz",
        "A quiz's questions": "/quizzes/timed/questions",
        "A table of draws": "/quizzes/timed/table",
        "A preview": "/quizzes/timed/preview",
        "On paper": "/quizzes/timed/print",
        "Printed papers": f"/print-sets/{printed}",
        "A key sheet": f"/print-sets/{printed}/keys",
        "Item analysis": f"/quizzes/{quiz['id']}",
        "Quiz settings": f"/quizzes/{quiz['id']}/settings",
        "A question": f"/questions/{question_id}",
        "A regrade": f"/regrades/{regrade}",
        "Marking": "/marking",
        "A submission": f"/submissions/{work['submission_id']}",
        "Reviews": "/reviews",
        "A review": f"/reviews/{run}",
        "A review's package": f"/reviews/{run}/package",
        "A draft": f"/reviews/{run}/drafts/{draft}",
    }
