import json

import pytest

from app.attempts.scores.changes import watch
from app.base.webhooks.outbox import enqueue
from app.core.clock import new_id
from app.core.features import load_models
from app.core.tables import Base
from app.features.lms_grades.models import Grade, Passback
from app.features.lms_grades.outbox import due_now
from app.features.lti.models import Context, Platform, PossibleMatch, ResourceLink, UserLink
from app.features.privacy.personal_data import LINKS, personal_tables
from app.features.sign_on.models import LinkedAccount
from tests.console.forms.tabs import OpenForm, end_sessions
from tests.console.reader import Reader
from tests.practice.sessions import WRONG, Session
from tests.support.courses import ladder, picks
from tests.workflows.conftest import Crank

# Tables that never name a student. A new table belongs here, or needs one of the linking columns.
IMPERSONAL = """
    cf_concepts cf_draft_activities cf_learning_activities cf_mini_concepts cf_productions
    cf_split_activities cf_trials
    cf_review_decisions cur_courses cur_images cur_indicators cur_knowledge_package_versions
    cur_knowledge_packages cur_skill_dependencies cur_skills evd_calibrations
    evd_content_analytics evd_content_findings evd_imported_histories evd_response_imports
    evd_revision_effects iam_login_tries iam_organizations lrn_assignments lrn_classes
    lrn_imported_questions lrn_question_versions lrn_questions lrn_quiz_papers lrn_quizzes
    iam_pending_sign_ins iam_sign_on_providers
    ops_ai_quality_reviews ops_llm_calls ops_tallies ops_webhook_endpoints
    ops_llm_days ops_llm_limits evd_content_shortages
    lrn_print_sets lrn_question_uses lrn_quiz_slots lrn_mark_columns lrn_terms
    lti_gradebooks
    lti_contexts lti_invitations lti_keys lti_launches lti_members lti_platforms lti_resource_links
"""


def test_every_table_is_covered_or_is_known_to_name_no_student():
    covered = {personal.table.name for personal in personal_tables()}
    assert set(Base.metadata.tables) - covered == set(IMPERSONAL.split()), (
        f"Link by one of {LINKS}."
    )


def everything(site, school):
    """All of the school's rows, as text, by table."""
    load_models()
    return {
        name: sorted(map(str, site.sql(f"SELECT * FROM {name} WHERE {own}", id=school.id)))
        for name, table in Base.metadata.tables.items()
        if "organization_id" in table.columns
        for own in ["organization_id = :id"]
    }


def known_to_an_lms(db, student_id):
    id, lms = new_id("lti"), {"issuer": "https://lms.example"}
    db.insert_many(Context, [{"id": id, "lms_id": id}], deployment_id="1", title="Maths", **lms)
    db.add(UserLink(id=id, subject="7", role="student", user_id=student_id, **lms))
    db.add(PossibleMatch(context_id=id, subject="8", student_id=student_id))
    urls = dict.fromkeys(("authorization_url", "token_url", "jwks_url"), "")
    off = {"name": "Off", "enabled": False, "deployment_ids": [], **urls, **lms}
    db.insert_many(Platform, [{"id": id, "client_id": id}], **off)
    link = {"id": id, "lms_id": id, "context_id": id, "platform_id": id, "quiz_id": "quiz0"}
    db.insert_many(ResourceLink, [link], grade_scopes=[])
    cell = {"link_id": id, "subject": "7", "student_id": student_id, "gradebook_id": id}
    db.insert_many(Passback, [cell], line_item_url="", grade=Grade(2, 4), **due_now())


def lived_in(site):
    """A school in which two students have left a trace in every way that there is."""
    school, course = site.new_school(), ladder()
    essay = {"id": "essay", "type": "essay", "text": "Why?", "skill_id": "k0"}
    course["quizzes"][0]["questions"].append(essay)
    teacher, students = school.open_class(course, 2, password="correct horse")
    oral = teacher.post("/api/classes/class/terms/first/columns", {"title": "Oral"})["id"]
    entries = [{"column_id": oral, "student_id": one.id, "value": 70} for one in students]
    teacher.patch("/api/classes/class/marks", {"entries": entries})
    for student in students:
        wrote = {"question_id": "essay", "answer_text": f"Lời giải của {student.id}"}
        done = student.take("quiz0", [*picks(0, "aabb"), wrote])
        teacher.put(f"/api/submissions/{done['submission_id']}/answers/essay/mark", {"score": 1})
        teacher.put(f"/api/quizzes/quiz0/extensions/{student.id}", {"extra_attempts": 1})
        student.post("/api/telemetry", {"events": [{"activity_id": "read0", "event_type": "hint"}]})
        attempt = student.post("/api/quizzes/quiz1/attempts", {})
        student.post(f"/api/attempts/{attempt['id']}/submit", {"answers": picks(1, "ab")})
        teacher.post(f"/api/attempts/{attempt['id']}/reopen", {"minutes": 5})
        student.post(f"/api/attempts/{attempt['id']}/submit", {})
        student.post("/api/quizzes/quiz1/attempts", {})
        Session(student, "k2").run(WRONG)
        reader = Reader.signed_in(student)
        form = OpenForm.labelled(reader.get("/account"), "Save the language")
        form.send(reader, {"locale": "en"})  # Leaves a receipt.
        end_sessions(school)
        form.send(reader, {"locale": "vi"})  # Is kept as unsent.
        with school.writing() as db:
            enqueue(db, ["hook"], "submission.processed", [{"student_id": student.id}])
            watch(db, [(student.id, "quiz0")])
            known_to_an_lms(db, student.id)
            db.add(LinkedAccount(user_id=student.id, issuer="issuer", subject=student.id))
    teacher.patch("/api/questions/q0_3", {"voided": True})
    teacher.post("/api/quizzes/quiz0/regrade", {})
    teacher.post("/api/classes/class/terms/first/report-cards")
    school.settle()
    return school, teacher, students


def test_an_export_holds_what_erasure_takes_and_nothing_else_is_touched(site):
    (school, teacher, (leaver, stayer)), (twin, *_) = lived_in(site), lived_in(site)
    path = f"/api/learners/{leaver.id}"
    before, twins = everything(site, school), everything(site, twin)
    for other in (teacher, leaver):
        other.refused(403, "GET", f"{path}/export")
        other.refused(403, "POST", f"{path}/erase", {"confirm": leaver.id})
    school.admin.refused(422, "POST", f"{path}/erase", {"confirm": stayer.id})
    school.admin.refused(404, "POST", "/api/learners/admin/erase", {"confirm": "admin"})

    tables = school.admin.get(f"{path}/export")["tables"]
    exported = json.dumps(tables, ensure_ascii=False)
    assert f"Lời giải của {leaver.id}" in exported
    assert not any(word in exported for word in (stayer.id, "argon2", "digest"))
    unexercised = {personal.table.name for personal in personal_tables()} - set(tables)
    assert unexercised == {"ops_workflow_context", "ops_workflow_logs"}
    stayers = school.admin.get(f"/api/learners/{stayer.id}/export")["tables"]

    erased = school.admin.post(f"{path}/erase", {"confirm": leaver.id})["erased"]
    after = everything(site, school)
    lost = {name: len(before[name]) - len(rows) for name, rows in after.items()}
    assert erased == {name: len(rows) for name, rows in tables.items()}
    assert erased == {name: count for name, count in lost.items() if count}
    [submission, *_] = tables["lrn_submissions"]
    for trace in (leaver.id, submission["id"], submission["workflow_id"]):
        assert trace not in str(after).lower()
    assert school.admin.get(f"/api/learners/{stayer.id}/export")["tables"] == stayers
    assert everything(site, twin) == twins
    leaver.refused(401, "GET", "/api/me")
    assert leaver.id not in teacher.call("GET", "/api/classes/class/gradebook.csv").text


@pytest.mark.parametrize("steps_done", [0, 3])
def test_erasure_in_mid_workflow_lets_the_cohort_finish_and_nothing_comes_back(
    new_site, database, steps_done
):
    site = new_site(database)
    school, crank = site.new_school(in_process=True), Crank(site)
    _, [leaver, stayer] = school.open_class(ladder(), 2)
    _, kept = (student.hand_in("quiz0", picks(0, "ab")) for student in (leaver, stayer))
    ticket = crank.run(crank.claim(), *range(steps_done))
    school.admin.post(f"/api/learners/{leaver.id}/erase", {"confirm": leaver.id})
    crank.finish(ticket, steps_done)
    assert stayer.results(kept)["workflow_status"] == "completed"
    assert leaver.id not in str(everything(site, school))


def test_the_command_exports_and_asks_before_it_erases(sqlite_school):
    [student] = sqlite_school.users("student")

    def privacy(action, **options):
        return sqlite_school.site.cli(
            "privacy", action, student.id, "--org", sqlite_school.id, **options
        )

    assert json.loads(privacy("export").stdout)["tables"]["iam_users"][0]["id"] == student.id
    assert privacy("erase", input="n\n", check=False).returncode == 1
    assert json.loads(privacy("erase", input="y\n").stdout)["erased"]["iam_users"] == 1
