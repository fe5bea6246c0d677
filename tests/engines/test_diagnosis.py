import random
from itertools import pairwise

import pytest

from engines.skill_graph import SkillGraph, find_cycle
from tests.engines.classroom import RULES, Pupil


def test_the_deepest_gap_is_the_root_and_blocks_those_above():
    pupil = Pupil().takes("ratios", "000").takes("fractions", "000").takes("division", "000")
    assert pupil.gaps() == {
        "division": (True, ["fractions", "ratios"]),
        "fractions": (False, ["ratios"]),
        "ratios": (False, []),
    }
    assert next(iter(pupil.gaps())) == "division"


def test_the_walk_passes_through_an_unknown_skill():
    pupil = Pupil().takes("division", "000").takes("ratios", "000")
    assert pupil.gaps() == {"division": (True, ["ratios"]), "ratios": (False, [])}


def test_the_walk_stops_at_a_cleared_skill():
    pupil = Pupil().takes("division", "000").takes("fractions", "11111").takes("ratios", "000")
    assert pupil.gaps() == {"division": (True, []), "ratios": (True, [])}


def test_a_skill_with_too_little_evidence_is_no_gap_and_blocks_nothing():
    pupil = Pupil().takes("fractions", "00").takes("fractions", "00").takes("ratios", "000")
    assert pupil.gaps() == {"ratios": (True, [])}


def test_a_skill_that_left_the_course_is_ignored():
    pupil = Pupil().takes("retired", "000").takes("gone", "11111").takes("old", "0" * 9)
    assert pupil.takes("old", "11110").gaps() == {}
    assert pupil.next() == ("advance", "read:division")


def test_a_deep_ladder_of_diamonds_needs_no_recursion_and_no_walk_of_its_paths():
    rungs = [(f"l{n}", f"r{n}") for n in range(2000)]
    ladder = dict.fromkeys(rungs[0], ()) | {s: low for low, high in pairwise(rungs) for s in high}
    pupil = Pupil(ladder, activities=[]).takes("l0", "000").takes("r1999", "000")
    assert pupil.gaps()["l0"] == (True, ["r1999"])
    assert find_cycle(ladder) is None


def test_a_cycle_is_spelled_out():
    needs = {"x": ["a"], "a": ["b"], "b": ["c"], "c": ["a"]}
    cycle = find_cycle(needs)
    assert (sorted(cycle[1:]), cycle[0]) == (["a", "b", "c"], cycle[-1])
    assert all(need in needs[skill] for skill, need in pairwise(cycle))
    assert find_cycle({"a": ["a"]}) == ["a", "a"]


def random_course(rng):
    names = [f"s{n}" for n in range(rng.randint(1, 12))]
    needs = [(s, rng.sample(names[:n], min(n, rng.randint(0, 3)))) for n, s in enumerate(names)]
    return dict(rng.sample(needs, len(needs)))


def reached(needs, skill, stops=()):
    below = [need for need in needs[skill] if need not in stops]
    return set(below).union(*(reached(needs, need, stops) for need in below))


@pytest.mark.parametrize("seed", range(4))
def test_the_sweep_agrees_with_following_every_path(seed):
    rng = random.Random(seed)
    for _ in range(100):
        needs = random_course(rng)
        pupil = Pupil(needs)
        for skill in rng.choices(list(needs), k=len(needs)):
            pupil.takes(skill, rng.choices("01", k=rng.randint(1, 6)))
        state, cleared = pupil.state, pupil.state.cleared(RULES)
        under = {skill: reached(needs, skill, cleared) for skill in needs}
        on_the_way = set().union(*(under[goal] for goal in state.goals))
        gaps = {
            name
            for name, skill in state.skills.items()
            if skill.mastery < 0.7
            and skill.is_known(RULES)
            and (name in state.goals or name in on_the_way)
        }
        roots = {name for name, (is_root, _) in pupil.gaps().items() if is_root}
        assert roots == {gap for gap in gaps if not under[gap] & gaps}
        assert {name: blocks for name, (_, blocks) in pupil.gaps().items()} == {
            gap: [above for above in needs if above in gaps and gap in under[above]] for gap in gaps
        }
        assert all(SkillGraph(needs, {}).beneath([s]) == reached(needs, s) for s in needs)
