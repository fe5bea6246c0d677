"""One turn of the content loop with a real model, and what each check caught.

    QUIZLOOP_LLM_BASE_URL=… QUIZLOOP_LLM_MODEL=… python -m benchmarks.real_model FOLDER

It produces lessons from a small package, approves them, reports made-up learners who give up,
sweeps, and takes the evolver's revision to a second review. FOLDER gets every round's drafts and
the reviewer's pages. Nothing here judges whether a lesson is good.
"""

import argparse
import json
import os
import time
from collections import Counter
from pathlib import Path
from secrets import token_hex

from sqlalchemy import select

from app.base.llm.models import LlmCall
from app.features.content.models import DraftActivity, QualityReview
from benchmarks.installation import signed_in, temporary_site
from tests.support.classroom import Classroom, Production

# Small, so that a model on two cores finishes. The environment overrules these.
SETTINGS = {
    "QUIZLOOP_MAX_DRAFT_ROUNDS": 1,
    "QUIZLOOP_QUESTIONS_PER_QUIZ": 2,
    "QUIZLOOP_TEMPLATES_PER_TOPIC": 0,
    "QUIZLOOP_LLM_TOKEN_LIMIT": 800,
    "QUIZLOOP_LLM_TIMEOUT_SECONDS": 1800,
}
MOST_RESUMES = 2
CRITIC_RULES = ("low_", "disputed_key", "not_solved")
GATE_RULES = ("empty", "duplicate_options", "long_key", "all_or_none", "new_link")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    given = {name: value for name, value in os.environ.items() if name.startswith("QUIZLOOP_")}
    if "QUIZLOOP_LLM_BASE_URL" not in given:
        parser.error("Set QUIZLOOP_LLM_BASE_URL and QUIZLOOP_LLM_MODEL.")
    with temporary_site(**SETTINGS | given) as (site, _):
        site.start("serve")
        room = Classroom(site.new_school(), students=40)
        try:
            go_round(room, folder)
        finally:
            print_totals(room.school)


def go_round(room, folder):
    first = review(room.produce(), folder / "first")
    failed = any(draft["needs_override"] for draft in first.read()["items"])
    published = first.publish(**{"override_reason": "To go on with this run."} if failed else {})
    print("Approved, with an override." if failed else "Approved.")

    reading = next(draft for draft in published if draft["type"] == "reading")
    room.report(reading["id"], completed=10, dropped=30)
    sweep = room.admin.post("/api/evolution/runs", {})["workflow_id"]
    follow(room.school, sweep, "completed")
    for finding in room.teacher.get(f"/api/evolution/findings?sweep_id={sweep}")["items"]:
        print("The sweep found:", json.dumps(finding, ensure_ascii=False))
        if finding["result"] == "proposed":
            review(Production(room, finding["production_id"]), folder / "second")


def review(run, stem):
    """Follow a production to its reviewer, and keep the drafts as they stood after each review."""
    seen = {}

    def keep_drafts():
        for draft in run.read()["items"]:
            if draft["review"] and (key := (draft["id"], draft["review"]["round"])) not in seen:
                seen[key] = draft
                print_review(draft)
                stem.with_suffix(".json").write_text(json.dumps([*seen.values()], indent=1))

    print(f"The {stem.name} production:")
    follow(run.room.school, run.id, "waiting_human", keep_drafts)
    stem.with_suffix(".html").write_bytes(reviewers_page(run))
    print("It has reached a reviewer. Found in its package:", run.read()["package_findings"])
    return run


def follow(school, workflow_id, goal, meanwhile=lambda: None):
    """Wait for a status. A workflow that fails is resumed, as an admin would."""
    resumes = 0
    while True:
        report = school.status(workflow_id)
        meanwhile()
        if report["status"] == goal:
            return
        if report["status"] == "failed":
            print("  The workflow failed:", report["error_message"])
            if (resumes := resumes + 1) > MOST_RESUMES:
                raise SystemExit(1)
            school.admin.post(f"/api/workflows/{workflow_id}/resume")
        time.sleep(3)


def reviewers_page(run):
    room, password = run.room, token_hex()
    room.admin.patch(f"/api/users/{room.volunteer.id}", {"password": password})
    site = room.school.site
    page = signed_in(site, room.volunteer.id, password).get(f"{site.url}/reviews/{run.id}")
    page.raise_for_status()
    return page.content


def print_review(draft):
    found = draft["review"]
    print(f"  Round {found['round']}, {draft['type']}: {found['outcome']}, {found['scores']}")
    for flag in found["flags"]:
        print(f"    {source_of(flag['rule'])}, {flag['rule']}: {flag['message'][:200]!r}")
    for problem in draft["left_out"]:
        print(f"    template left out: {problem[:200]!r}")


def source_of(rule):
    if rule.startswith(CRITIC_RULES):
        return "critic"
    return "gate's rules" if rule in GATE_RULES else "computation"


def print_totals(school):
    with school.reading() as db:
        of_draft = DraftActivity.id == QualityReview.activity_id
        reviews = db.execute(
            select(QualityReview, DraftActivity.type).join(DraftActivity, of_draft)
        ).all()
        calls = db.scalars(select(LlmCall)).all()
    outcomes = Counter((type, "passed" if one.is_passed else "failed") for one, type in reviews)
    flags = Counter(
        (source_of(flag["rule"]), flag["rule"])
        for one, _ in reviews
        for flag in one.feedback_details["flags"]
    )
    made = Counter((call.prompt, call.outcome) for call in calls)
    for title, counts in (("Reviews", outcomes), ("Flags", flags), ("Calls", made)):
        print(f"{title}:")
        for names, count in sorted(counts.items()):
            print(f"  {count:3} {', '.join(names)}")
    print(
        f"{sum(call.prompt_tokens or 0 for call in calls)} tokens in, "
        f"{sum(call.completion_tokens or 0 for call in calls)} out, "
        f"{sum(call.seconds for call in calls) / 60:.1f} minutes in calls."
    )


if __name__ == "__main__":
    main()
