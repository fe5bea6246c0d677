"""A timed exam: everyone starts, saves and hands in. Then the same with nobody handing in."""

import argparse
import json
import random
import statistics
import time
from datetime import UTC, datetime, timedelta

from app.courses.quizzes.policy import GRACE
from benchmarks.installation import running_site
from benchmarks.load_generator import encode, send_all
from benchmarks.timing import CLIENTS
from tests.support.courses import choice
from tests.support.servers import until

QUESTIONS, SKILLS, SAVES = 40, 4, 3


def course(drawn):
    """A drawn exam takes its 40 questions from a bank of 400."""
    bank = [choice(f"q{n}", f"k{n % SKILLS}") for n in range(QUESTIONS * (10 if drawn else 1))]
    draws = [{"draw": QUESTIONS // SKILLS, "skill_id": f"k{n}"} for n in range(SKILLS)]
    slots = draws if drawn else [{"ref": question["id"]} for question in bank]
    exam = {"mode": "exam", "time_limit_seconds": 2700, "shuffle_questions": True}
    return {
        "title": "Exams",
        "skills": [{"id": f"k{n}", "name": f"Skill {n}"} for n in range(SKILLS)],
        "questions": bank,
        "quizzes": [{"id": id, "title": id, "questions": slots, **exam} for id in ("a", "b")],
    }


def answers(questions):
    picks = [(question["id"], random.choice("abc")) for question in questions]
    return {"answers": [{"question_id": id, "selected_option_id": one} for id, one in picks]}


def phase(site, name, requests, then=lambda: None):
    began = time.perf_counter()
    replies = send_all(site.port, requests, CLIENTS)
    assert all(reply.status < 300 for reply in replies), max(replies)
    then()
    rate = len(requests) / (time.perf_counter() - began)
    slowest = statistics.quantiles([reply.seconds for reply in replies], n=100)[98]
    print(f"{name}: {rate:.0f} a second, p99 {slowest * 1000:.0f} ms")
    return [json.loads(reply.body) for reply in replies]


def start_and_save(site, students, quiz_id):
    """Returns each attempt's address, questions and token."""
    starts = [encode(f"/api/quizzes/{quiz_id}/attempts", {}, one.token) for one in students]
    attempts = [
        (f"/api/attempts/{attempt['id']}", attempt["questions"], student.token)
        for attempt, student in zip(phase(site, "Start", starts), students, strict=True)
    ]
    saves = [
        encode(f"{url}/answers", answers(questions[n : n + 1]), token, "PUT")
        for n in range(SAVES)
        for url, questions, token in attempts
    ]
    phase(site, "Save", saves)
    return attempts


def reach_one_deadline(school, students):
    """The quiz's close is everyone's deadline. It leaves time for the starts and the saves."""
    close = datetime.now(UTC) + timedelta(seconds=5 + len(students) / 80)
    school.admin.patch("/api/quizzes/b", {"closes_at": close.isoformat()})
    start_and_save(school.site, students, "b")
    time.sleep(max(0, (close + GRACE - datetime.now(UTC)).total_seconds()))
    until(
        lambda: not school.count("lrn_attempts", "submission_id IS NULL"), "the hand-ins", 120, 0.03
    )
    handed_in = (datetime.now(UTC) - close).total_seconds()
    school.settle(120)
    processed = (datetime.now(UTC) - close).total_seconds()
    assert school.count("lrn_submissions", "quiz_id = 'b' AND NOT late") == len(students)
    print(
        f"After one deadline, with its {GRACE.seconds} s of grace: all {len(students):,} were "
        f"handed in by {handed_in:.1f} s, and processed by {processed:.1f} s"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=2000)
    parser.add_argument("--embedded", action="store_true")
    parser.add_argument("--drawn", action="store_true")
    options = parser.parse_args()
    with running_site(not options.embedded) as (site, _):
        school = site.new_school()
        _, students = school.open_class(course(options.drawn), options.students)
        finishes = [
            encode(f"{url}/submit", answers(questions), token)
            for url, questions, token in start_and_save(site, students, "a")
        ]
        phase(site, "Hand in, until the five steps end", finishes, school.settle)
        school.settle(120)
        reach_one_deadline(school, students)


if __name__ == "__main__":
    main()
