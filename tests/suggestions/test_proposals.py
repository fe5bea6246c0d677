import json
import threading
from contextlib import closing

import pytest

from tests.console.reader import Reader
from tests.console.staff.forms import press
from tests.suggestions.bank import (
    PROPOSAL,
    SKILLS,
    outline,
    propose_well,
    raw_course,
    skills_of,
    tag_by_wording,
)
from tests.support.courses import choice
from tests.support.scripted_model import ScriptedServer, completion, error
from tests.support.servers import until
from tests.support.site import Site

PAGE = "/courses/course/skill-proposal"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with (
        ScriptedServer() as provider,
        closing(Site(tmp_path_factory.mktemp("site"), **provider.variables)) as site,
    ):
        site.start("serve")
        yield site, provider


@pytest.fixture
def provider(served):
    served[1].requests.clear()
    propose_well(served[1])
    return served[1]


@pytest.fixture
def school(served, provider):
    return served[0].new_school()


def propose(teacher):
    teacher.school.wait_for(teacher.post(PROPOSAL)["workflow_id"])
    return teacher.get(PROPOSAL)


def graph_of(teacher):
    skills = teacher.get("/api/courses/course")["skills"]
    names = {skill["id"]: skill["name"] for skill in skills}
    return {skill["name"]: [names[id] for id in skill["prerequisites"]] for skill in skills}


def test_a_proposal_changes_nothing_until_its_parts_are_sent_back(school, provider):
    teacher, _ = school.open_class(raw_course(each=25, skills=[]))
    proposal = propose(teacher)
    assert [len(asked["questions"]) for asked in provider.asked("tag_questions")] == [40, 10]
    assert (graph_of(teacher), skills_of(teacher)) == ({}, {})

    teacher.put("/api/courses/course", {"skills": proposal["skills"]})
    teacher.post("/api/courses/course/question-skills", {"questions": proposal["questions"][1:]})
    assert graph_of(teacher) == {"Linear equations": [], "Circle areas": ["Linear equations"]}
    assert skills_of(teacher)["area24"] == proposal["skills"][1]["id"]
    assert teacher.get(PROPOSAL) == proposal | {
        "skills": [],
        "questions": proposal["questions"][:1],
    }


def test_a_refused_skill_takes_its_prerequisites_and_questions_with_it(school):
    teacher, _ = school.open_class(raw_course(skills=[]))
    areas, reader = propose(teacher)["skills"][1]["id"], Reader.signed_in(teacher)
    page = press(reader, reader.get(PAGE), "Add what is ticked", {"new": areas})
    assert graph_of(teacher) == {"Circle areas": []}
    page = press(reader, page, "Save the chosen skills", {"skill/area0": "/"})
    press(reader, page, "Save the chosen skills")  # What was put off is not chosen again.
    assert skills_of(teacher) == dict.fromkeys(["area1", "area2", "area3"], areas)


def test_a_skill_that_a_teacher_added_meanwhile_is_not_added_twice(school):
    teacher, _ = school.open_class(raw_course(skills=[]))
    propose(teacher)
    teacher.put("/api/courses/course", {"skills": SKILLS})
    proposal = teacher.get(PROPOSAL)
    assert proposal["skills"] == [SKILLS[1] | {"prerequisites": ["solve"]}]
    assert {tag["skill_id"] for tag in proposal["questions"]} == {"solve", "area"}


@pytest.mark.parametrize(
    ("needs", "reason"),
    [({"Circle areas": ["Linear equations"]}, "cycle"), ({"New": ["Unheard of"]}, "not a skill")],
)
def test_an_unsound_outline_is_asked_for_again(school, provider, needs, reason):
    skills = [SKILLS[0] | {"prerequisites": ["area"]}, SKILLS[1]]
    teacher, _ = school.open_class(raw_course(skills=skills))
    provider.on("propose_skills", outline(needs), outline({}))
    proposal = propose(teacher)
    assert proposal["skills"] == []
    assert reason in str(school.logs(proposal["workflow_id"]))


def test_tags_of_unknown_questions_or_skills_are_dropped(school, provider):
    teacher, _ = school.open_class(raw_course())
    tags = [(1, "Linear equations"), (2, "Poetry"), (0, "Circle areas"), (9, "Circle areas")]
    provider.on("tag_questions", {"questions": [{"number": n, "skill": name} for n, name in tags]})
    assert propose(teacher)["questions"] == [{"id": "solve0", "skill_id": "solve"}]


def test_no_unreleased_exam_is_sent_even_one_that_is_set_while_the_model_works(school, provider):
    course, release = raw_course(), threading.Event()
    course["quizzes"] += [
        {"id": id, "title": id, "mode": mode, "questions": [choice(id) | {"text": f"{id} text"}]}
        for id, mode in (("secret", "exam"), ("later", "draft"))
    ]
    teacher, _ = school.open_class(course)
    provider.on("propose_skills", completion(outline({}), hold=release))
    started = teacher.post(PROPOSAL)
    until(lambda: provider.requests, "the first call")
    assert "still working" in teacher.refused(409, "POST", PROPOSAL)["message"]
    teacher.patch("/api/quizzes/later", {"mode": "exam"})
    release.set()
    school.wait_for(started["workflow_id"])
    first, second = (json.dumps(request.body) for request in provider.requests)
    assert "later text" in first
    assert "later text" not in second
    assert "secret text" not in first + second


def test_a_failed_proposal_says_so_and_can_be_asked_for_again(school, provider):
    teacher, _ = school.open_class(raw_course())
    provider.on("tag_questions", error(401), tag_by_wording)
    school.wait_for(teacher.post(PROPOSAL)["workflow_id"], "failed")
    assert "no usable proposal" in Reader.signed_in(teacher).get(PAGE).words
    assert len(propose(teacher)["questions"]) == 8


def test_a_proposal_waits_for_the_daily_limit_and_its_page_says_so(school, provider):
    teacher, _ = school.open_class(raw_course(skills=[]))
    school.admin.put("/api/model-usage", {"daily_limit": 1})
    workflow_id = teacher.post(PROPOSAL)["workflow_id"]
    school.wait_for(workflow_id, "waiting_quota")

    assert "daily limit on model calls" in Reader.signed_in(teacher).get(f"{PAGE}?lang=en").words
    assert len(provider.requests) == 1
    school.admin.put("/api/model-usage", {"daily_limit": None})
    school.wait_for(workflow_id)
