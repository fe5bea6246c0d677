"""However submissions are split into cohorts, delayed or delivered twice, the end is the same."""

import random
from dataclasses import replace

from app.learners import snapshots
from tests.learners.by_hand import deliver, work_through
from tests.support.courses import ladder, picks

SEEDS = range(5)


def ending(students):
    def of(student):
        def read(route):
            return student.get(f"/api/learners/{student.id}/{route}")

        advice = read("recommendation")
        return (
            [(s["skill_id"], s["mastery"], s["evidence_count"]) for s in read("mastery")["items"]],
            [moment["mastery_updates"] for moment in read("history")["items"]],
            read("gaps"),
            # Stale advice would have been renewed by this reading, and have no submission.
            (advice["activity_id"], advice["reason"], advice["submission_id"] is not None),
        )

    return list(map(of, students))


def in_disorder(site, hand_ins, rng):
    messages = []
    while hand_ins or messages:
        if hand_ins and rng.random() < 0.4 + (not messages):
            for _ in range(min(len(hand_ins), rng.randint(1, 4))):
                student, quiz, options = hand_ins.pop(0)
                student.hand_in(f"quiz{quiz}", picks(quiz, options))
            messages.append((0, None))
            continue
        place, ticket = message = messages.pop(rng.randrange(len(messages)))
        if ticket and len(ticket.ids) > 1 and rng.random() < 0.3:
            [(school, ids)] = ticket.members.items()
            halves = ids[::2], ids[1::2]
            messages += [(place, replace(ticket, members={school: half})) for half in halves]
            continue
        if rng.random() < 0.3:
            messages.append(message)
        if onward := deliver(site, place, ticket):
            messages.append((place + 1, onward))


def test_any_order_of_delivery_ends_as_one_at_a_time_does(new_site, database, monkeypatch):
    monkeypatch.setattr(snapshots, "EVERY", 2)
    site = new_site(database)
    school = site.new_school(in_process=True)
    school.admin.put("/api/courses/course", ladder())
    for seed in SEEDS:
        rng = random.Random(seed)
        _, students = school.open_class(students=4, id=f"class{seed}")
        calm, stormy = students[:2], students[2:]
        plan = [(rng.randrange(2), rng.randrange(3), rng.choices("ab", k=4)) for _ in range(10)]
        for who, quiz, options in plan:
            calm[who].hand_in(f"quiz{quiz}", picks(quiz, options))
            work_through(site)
        in_disorder(site, [(stormy[who], quiz, options) for who, quiz, options in plan], rng)

        assert ending(stormy) == ending(calm), f"seed {seed}"
    assert school.count("ops_workflows", "status = 'completed'") == 20 * len(SEEDS)
    assert school.count("rec_recommendations") == 20 * len(SEEDS)
