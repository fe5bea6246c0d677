from tests.exchange.uploads import upload
from tests.support.courses import ladder

IMPORT = "/api/courses/course/skills/import"


def test_a_sheet_adds_skills_and_prerequisites_once(school):
    teacher, _ = school.open_class(ladder(2))
    file = upload("skills.csv", "name,prerequisites\nRatios,Skill 0; k1")
    assert teacher.post(IMPORT, params={"preview": "true"}, **file)["created"] == 1
    assert school.count("cur_skills") == 2
    assert [teacher.post(IMPORT, **file)["created"] for _ in range(2)] == [1, 0]
    *_, ratios = teacher.get("/api/courses/course")["skills"]
    assert (ratios["name"], ratios["prerequisites"]) == ("Ratios", ["k0", "k1"])


def test_a_cycle_is_spelled_out_by_name_in_a_preview_too(sqlite_school):
    teacher, _ = sqlite_school.open_class(ladder(2))
    file = upload("skills.csv", "name,prerequisites\nRatios,Skill 1\nSkill 0,Ratios")
    for preview in ("true", "false"):
        error = teacher.refused(422, "POST", IMPORT, params={"preview": preview}, **file)
        assert "Ratios → Skill 1" in error["message"]
    assert sqlite_school.count("cur_skills") == 2
