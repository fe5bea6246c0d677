from io import BytesIO

from tests.console.reader import Reader
from tests.support.courses import ladder


def test_a_faulty_skill_sheet_shows_every_fault(sqlite_school):
    teacher, _ = sqlite_school.open_class(ladder(2))
    sheet = BytesIO(b"name,prerequisites\nRatios,Halfs\nratios,\n,Skill 0")
    form = {"file": (sheet, "skills.csv")}
    words = Reader.signed_in(teacher).post("/courses/course/import/skills", form, 422).words
    for fault in ("“Halfs”", "Row 3: The same skill is in row 2.", "Row 4: The row has no name."):
        assert fault in words
