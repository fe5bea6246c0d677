"""Learners that release 0.1.0 stored are judged by today's rules, with no operator."""

from tests.support.servers import until


def test_mastery_that_was_earned_by_copying_is_taken_back(upgraded):
    school, learner = upgraded.school, "/api/learners/copier"
    until(lambda: not school.count("evd_learner_skill_states", "outdated"), "the replay")

    def of_the_copied_quiz(route):
        items = upgraded.admin.get(f"{learner}/{route}?skill_id=division")["items"]
        return [item for item in items if item["quiz_id"] == "three_questions"]

    assert [answer["weight"] for answer in of_the_copied_quiz("evidence")] == [1] * 3 + [0] * 9
    blank, *copies = (moment["mastery_updates"][0] for moment in of_the_copied_quiz("history"))
    assert [update["after"] for update in copies] == [blank["after"]] * 3
    skills = upgraded.admin.get(f"{learner}/mastery")["items"]
    assert {skill["skill_id"]: skill["status"] for skill in skills}["division"] == "learning"
    assert "division" in [gap["skill_id"] for gap in upgraded.admin.get(f"{learner}/gaps")["items"]]
