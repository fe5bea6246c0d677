import csv
import gzip
import subprocess
import sys

import pytest
from click.testing import CliRunner

from app.cli import main
from app.core.errors import Invalid
from app.learners.response_log import read_responses

CLEAN = "student_id,item_id,skill_ids,correct\nan,q1,a;b,1\nbình,q2,a,0\nan,q2,,0.5\n"


def read(tmp_path, content):
    path = tmp_path / "log.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return [
        (row.student_id, row.evidence.question_id, row.evidence.skill_ids, row.evidence.outcome)
        for row in read_responses(path.open("rb"), path.name)
    ]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        gzip.compress(CLEAN.encode(), mtime=0),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t"),
        "Term 1 answers,,,\n\n" + CLEAN + ",,,\n",
        'Correct;Student ID;note;Item_ID;skill_ids\nTRUE;an;x;q1;"a; b;a"\n'
        "0,0; bình ;;q2;a\n0,5;an;;q2\n",
    ],
    ids=["clean", "gzip", "windows", "tabs", "title", "spreadsheet"],
)
def test_a_log_as_people_save_it_reads_like_a_clean_one(tmp_path, content):
    assert read(tmp_path, content) == [
        ("an", "q1", ("a", "b"), 1),
        ("bình", "q2", ("a",), 0),
        ("an", "q2", (), 0.5),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.replace("item_id", "question"), "item_id is missing"),
        (CLEAN.replace("correct", "correct,correct"), "two columns named correct"),
        (CLEAN + "an,q1,a,2\n", "line 5: correct must be"),
        (CLEAN + "an,q1,a,nan\n", "line 5: correct must be"),
        (CLEAN + "an,q1,a\n", "line 5: correct must be"),
        (CLEAN + "an,q1,1,0,1\n", "line 5: it has 5 cells"),
        (CLEAN + ",q1,a,1\n", "line 5: student_id is empty"),
        (CLEAN + 'an,q1,"a,1\n', "line 5: it is not valid CSV"),
        (CLEAN.splitlines()[0], "no answers"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-12], "cannot be read"),
    ],
)
def test_a_faulty_log_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(Invalid, match=rf"log\.csv.*{cause}"):
        read(tmp_path, content)


def test_a_whole_number_id_is_the_same_with_a_point(tmp_path):
    assert read(tmp_path, CLEAN + "7.0,8.0,1.0;1.10,1.0\n")[-1] == ("7", "8", ("1", "1.10"), 1)


@pytest.fixture
def logs(tmp_path):
    for name in ("train", "test"):
        rows = (f"{name}{n},easy,s,1\n{name}{n},hard,s,0\n" for n in range(30))
        (tmp_path / name).write_text("student_id,item_id,skill_ids,correct\n" + "".join(rows))
    return ["evaluate", "--train", str(tmp_path / "train"), "--test", str(tmp_path / "test")]


def test_evaluate_prints_both_models_and_writes_a_prediction_for_each_row(tmp_path, logs):
    result = CliRunner().invoke(main, [*logs, "--predictions", str(tmp_path / "out")])
    ours, average = (line.split()[-3] for line in result.output.splitlines()[-2:])
    assert (ours, average) == ("1.0000", "0.0000")
    rows = csv.DictReader((tmp_path / "out").read_text().splitlines())
    assert [round(float(row["p"])) for row in rows] == [1, 0] * 30


def test_predictions_never_overwrite_a_log(tmp_path, logs):
    result = CliRunner().invoke(main, [*logs, "--predictions", str(tmp_path / "test")])
    assert "would overwrite" in result.output
    assert (tmp_path / "test").read_text().startswith("student_id")


def test_evaluate_loads_neither_flask_nor_sql():
    code = "import sys, app.cli.evaluate; print({'flask', 'sqlalchemy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
