import random
from collections import Counter

import pytest

from app.core.catalogue import translate
from engines.library import DueWork, Steering
from engines.prediction import Belief
from engines.recommendation import Activity
from engines.review import DAY
from tests.engines.classroom import CHAIN, RULES, Pupil, quiz, reading
from tests.engines.test_diagnosis import random_course


def test_a_new_learner_begins_at_the_beginning_and_practises_after_reading():
    pupil = Pupil()
    assert pupil.next() == ("advance", "read:division")
    assert pupil.reads("division").next() == ("advance", "quiz:division")
    assert pupil.takes("division", "11111").next() == ("advance", "read:fractions")


def test_the_root_is_remediated_by_reading_then_practice():
    pupil = Pupil().takes("division", "00000").takes("fractions", "00000")
    assert pupil.next() == ("remediate", "read:division")
    assert pupil.reads("division").next() == ("remediate", "quiz:division")
    assert pupil.takes("division", "00100").next() == ("remediate", "read:division")
    assert pupil.reads("division").takes("division", "11111").advice().skill_id == "fractions"


def test_the_reason_names_both_skills_in_any_language():
    reason = Pupil().takes("division", "000").takes("fractions", "000").advice().reason.message
    assert reason == "Fractions builds on Division, so go over Division first."
    assert translate(reason, "vi_VN").startswith("Division là nền tảng của Fractions")


def test_a_wrong_answer_that_loses_a_skill_is_followed_by_work_on_it():
    pupil = Pupil().takes("division", "01111").takes("division", "1").takes("division", "0")
    assert 0.6 < pupil.state.skills["division"].mastery < 0.7
    assert pupil.advice().reason.message.startswith("Division is not secure yet")


def test_only_a_quiz_that_went_well_is_praised():
    pupil = Pupil().takes("division", "1" * 10)
    assert pupil.advice().reason.message.startswith("You did well on Division")
    assert pupil.takes("division", "0").advice().reason.message == "Fractions is a good next step."


def test_after_a_retake_with_known_keys_another_quiz_is_advised():
    pupil = Pupil(activities=[quiz("division"), quiz("division", "other"), reading("fractions")])
    pupil.takes("division", "00000").takes("division", "11111", key_seen=True)
    assert pupil.next() == ("remediate", "other:division")


@pytest.mark.parametrize(("length", "key_seen"), [(5, True), (2, False)])
def test_advice_moves_on_when_no_quiz_can_prove_a_skill_which_stays_uncleared(length, key_seen):
    pupil = Pupil().takes("division", "0" * length)
    pupil.takes("division", "1" * length, key_seen=key_seen)
    assert pupil.advice().reason.message == "Fractions is a good next step."
    assert not pupil.state.cleared(RULES)


def test_the_latest_goal_comes_first():
    pupil = Pupil({"a": [], "b": []}).takes("a", "00000").takes("b", "11000")
    assert pupil.advice().skill_id == "b"


def test_among_roots_the_one_that_blocks_most_comes_first():
    pupil = Pupil({"narrow": [], "wide": [], "mid": ["wide"], "top": ["narrow", "mid"]})
    pupil.takes("wide", "00100").takes("narrow", "00000").takes("mid", "000").takes("top", "000")
    assert pupil.gaps()["wide"] == (True, ["mid", "top"])
    assert pupil.advice().skill_id == "wide"


def test_one_check_is_enough_before_a_lesson():
    pupil = Pupil().takes("ratios", "00000")
    assert pupil.takes("fractions", "00000").next() == ("remediate", "read:fractions")
    pupil = Pupil({"a": [], "b": [], "top": ["a", "b"]}).takes("top", "00000")
    assert pupil.next() == ("check", "quiz:b")
    assert pupil.takes("b", "11111").next() == ("remediate", "read:top")


def test_no_lesson_is_given_a_third_time():
    pupil = Pupil()
    given = Counter(follow(pupil, "00000") for _ in range(40))
    assert max(given[f"read:{skill}"] for skill in CHAIN) == 2


def test_homework_comes_first_then_what_it_builds_on_then_the_topics():
    pupil = (
        Pupil(CHAIN | {"angles": [], "area": []}).takes("division", "000").takes("angles", "000")
    )
    assert pupil.advice().skill_id == "angles"
    pupil.steering = Steering([DueWork("homework:ratios", "Monday", ("ratios",))], ["area"])
    advice = pupil.advice()
    assert (advice.kind, advice.top.quiz_id) == ("homework", "homework:ratios")
    assert pupil.takes("ratios", "11111", "homework").advice().skill_id == "division"
    reason = pupil.takes("division", "11111").advice().reason.message
    assert reason == "Your class is working on “Area”."


def test_a_skill_that_is_due_is_reviewed_before_anything_new():
    pupil = Pupil().takes("division", "11111")
    assert pupil.next() == ("advance", "read:fractions")
    pupil.now += 30 * DAY
    assert (pupil.advice().kind, pupil.advice().skill_id) == ("review", "division")


def test_with_no_activity_the_advice_is_to_practise_if_the_bank_has_more():
    pupil = Pupil(activities=[]).takes("division", "000")
    assert pupil.advice() is None
    pupil.bank_size = 10
    assert (pupil.advice().top.type, pupil.advice().skill_id) == ("practice", "division")


def test_a_course_with_only_a_bank_begins_in_practice_and_follows_the_topics():
    pupil = Pupil(activities=[])
    pupil.bank_size = 10
    first = pupil.advice()
    assert (first.kind, first.top.type, first.skill_id) == (
        "advance",
        "practice",
        pupil.graph.skills[0],
    )
    assert pupil.takes("division", "111111").advice().skill_id == "fractions"
    pupil.steering = Steering(topics=["ratios"])
    assert pupil.advice().skill_id == "ratios"


def test_a_failed_quiz_checks_the_nearest_unknown_prerequisite():
    assert Pupil().takes("ratios", "00000").next() == ("check", "quiz:fractions")


def test_a_check_looks_past_a_skill_that_cannot_be_known():
    pupil = Pupil(counts={"fractions": 2}).takes("ratios", "00000")
    assert pupil.next() == ("check", "quiz:division")


def test_a_check_that_gave_too_little_evidence_is_not_repeated():
    pupil = Pupil().takes("fractions", "000").takes("division", "1")
    assert pupil.next() == ("remediate", "read:fractions")


def test_what_lies_beneath_a_mastered_skill_is_checked_only_after_three_failures():
    pupil = Pupil({"base": [], "left": ["base"], "right": ["base"]}).takes("left", "11111")
    assert pupil.takes("right", "000").next() == ("remediate", "read:right")
    assert pupil.takes("right", "000").takes("right", "000").next() == ("check", "quiz:base")


def test_three_failures_check_the_weakest_cleared_prerequisite_once():
    pupil = Pupil({"a": [], "b": [], "top": ["a", "b"]}).takes("a", "11111").takes("b", "11110")
    pupil.takes("top", "000").takes("top", "000")
    assert pupil.next() == ("remediate", "read:top")
    assert pupil.takes("top", "000").next() == ("check", "quiz:b")
    assert pupil.takes("b", "11111").next() == ("remediate", "read:top")


@pytest.mark.parametrize("length", [1, 3, 5, 10])
def test_a_perfect_retake_never_sends_anyone_backwards(length):
    pupil = Pupil().takes("fractions", "0" * length).takes("fractions", "0" * length)
    assert pupil.takes("fractions", "1" * length).advice().skill_id in {"fractions", "ratios"}


def test_a_cleared_goal_is_confirmed_on_another_quiz_if_there_is_one():
    lessons = [reading("ratios"), quiz("fractions")]
    for activities, expected in (
        (lessons, ("advance", "read:ratios")),
        ([*lessons, quiz("fractions", "other")], ("review", "other:fractions")),
    ):
        pupil = Pupil(activities=activities).takes("fractions", "00000").takes("fractions", "11111")
        assert pupil.next() == expected


def test_a_root_without_material_gives_way_to_the_next_gap():
    pupil = Pupil(activities=[reading("fractions")]).takes("division", "000")
    assert pupil.takes("fractions", "000").next() == ("remediate", "read:fractions")


def test_finishing_a_roots_only_reading_moves_the_advice_on():
    pupil = Pupil(activities=[reading("division"), reading("fractions")])
    pupil.takes("division", "000").takes("fractions", "000")
    assert pupil.next() == ("remediate", "read:division")
    assert pupil.reads("division").next() == ("remediate", "read:fractions")


def test_a_quiz_that_says_nothing_of_the_skill_is_not_advised_for_ever():
    pupil = Pupil().takes("division", "000", "exam").takes("fractions", "000").reads("division")
    assert pupil.next() == ("remediate", "quiz:division")
    assert pupil.takes("division", "").advice().skill_id == "fractions"


def test_a_closed_quiz_is_never_advised():
    pupil = Pupil(activities=[quiz("division")]).takes("division", "000")
    pupil.closed.add("quiz:division")
    assert pupil.advice() is None


def test_a_recommendable_quiz_needs_no_activity():
    top = Pupil(activities=[Activity(None, "quiz", "Drill", "division", "drill")]).advice().top
    assert (top.activity_id, top.quiz_id) == (None, "drill")


def test_with_everything_mastered_review_goes_round():
    pupil = Pupil()
    for skill in CHAIN:
        pupil.takes(skill, "11111")
    for skill in CHAIN:
        assert pupil.next() == ("review", f"quiz:{skill}")
        pupil.takes(skill, "11111")


def test_quizzes_are_ranked_by_how_near_success_is_to_three_in_four():
    easiness = {"hard": -4, "trivial": 9, "fit": 1.5, "stiff": 0}
    pupil = Pupil(activities=[quiz("division", name, question_ids=(name,)) for name in easiness])
    pupil.calibration.questions = {name: Belief(mean, 0.1) for name, mean in easiness.items()}
    advice = pupil.advice()
    assert [each.title for each in (advice.top, *advice.alternatives)] == [
        "fit",
        "stiff",
        "trivial",
    ]


def test_the_lesson_that_others_finish_comes_first_and_an_unread_one_next_time():
    rates = {"dull": 0.2, "good": 0.9}
    lessons = [reading("division", name, completion_rate=rate) for name, rate in rates.items()]
    pupil = Pupil(activities=[*lessons, quiz("division")]).takes("division", "000")
    assert pupil.advice().top.title == "good"
    assert pupil.reads("division", "good").takes("division", "000").advice().top.title == "dull"


def follow(pupil, marks):
    advice = pupil.advice()
    if advice.top.quiz_id:
        pupil.takes(advice.skill_id, marks)
    else:
        pupil.reads(advice.skill_id)
    return advice.top.activity_id


@pytest.mark.parametrize("seed", range(4))
def test_whoever_follows_the_advice_and_learns_clears_the_course(seed):
    rng = random.Random(seed)
    for _ in range(25):
        needs = random_course(rng)
        pupil = Pupil(needs)
        done = [follow(pupil, rng.choices("01", k=5)) for _ in range(20)]
        done += [follow(pupil, "11111") for _ in range(3 * len(needs))]
        cleared = pupil.state.cleared(RULES)
        assert pupil.graph.set_of(cleared) | pupil.graph.beneath(cleared) == pupil.graph.everything
        assert max(Counter(id for id in done if id.startswith("read")).values()) <= 2


@pytest.mark.parametrize("seed", range(4))
def test_there_is_advice_whenever_the_course_has_anything_to_offer(seed):
    rng = random.Random(seed)
    for _ in range(25):
        needs = random_course(rng)
        everything = [make(skill) for skill in needs for make in (reading, quiz)]
        stock = rng.sample(everything, rng.randint(1, len(needs)))
        pupil = Pupil(needs, stock, counts={skill: rng.randint(0, 5) for skill in needs})
        for _ in range(15):
            pupil.takes(rng.choice(list(needs)), rng.choices("01", k=rng.randint(1, 5)), "exam")
            if all(a.quiz_id is None and not pupil.lessons.may_give(a) for a in stock):
                break
            assert follow(pupil, "01") in {activity.id for activity in stock}


def test_a_root_with_no_new_questions_is_still_practised_before_what_it_holds_up():
    pupil = Pupil(activities=[]).takes("division", "0" * 8).takes("fractions", "000")
    pupil.bank_size = 8
    assert pupil.advice().skill_id == "division"


def test_a_gap_with_questions_and_no_activity_comes_before_the_lesson_above_it():
    pupil = Pupil(activities=[reading("fractions")]).takes("division", "000")
    pupil.bank_size = 12
    assert (pupil.advice().skill_id, pupil.advice().top.type) == ("division", "practice")


def test_practice_follows_the_lesson_where_a_skill_has_no_quiz():
    pupil = Pupil(activities=[reading(skill, name) for skill in CHAIN for name in ("read", "more")])
    pupil.bank_size = 10
    assert pupil.next() == ("advance", "read:division")
    advice = pupil.reads("division").advice()
    assert (advice.kind, advice.top.type, advice.skill_id) == ("advance", "practice", "division")
    assert pupil.takes("division", "11111").next() == ("advance", "read:fractions")
    advice = pupil.takes("fractions", "000").reads("fractions").reads("fractions", "more").advice()
    assert (advice.kind, advice.top.type, advice.skill_id) == ("remediate", "practice", "fractions")


def test_a_review_in_practice_comes_before_anything_new_even_if_its_questions_were_met():
    pupil = Pupil(activities=list(map(reading, CHAIN))).takes("division", "11111")
    pupil.bank_size, pupil.now = 5, pupil.now + 30 * DAY
    advice = pupil.advice()
    assert (advice.kind, advice.top.type, advice.skill_id) == ("review", "practice", "division")
