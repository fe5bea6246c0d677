import pytest

from app.base.files.basics import ImportLimits
from app.core.errors import Invalid
from app.features.exchange.ids import SkillIds
from app.features.exchange.skill_sheet import read_skills


def skills(text):
    return read_skills(text.encode(), SkillIds("c", {"sk_add": "Addition"}), ImportLimits()).skills


def test_prerequisites_are_ids_or_names_from_the_sheet_or_the_course():
    first, second = skills(
        'Mã,Kỹ năng,Tiên quyết\n,Ratios,"addition; Halves, thirds"\nh,"Halves, thirds",sk_add'
    )
    assert first["prerequisites"] == ["sk_add", "h"]
    assert second == {"id": "h", "name": "Halves, thirds", "prerequisites": ["sk_add"]}


def test_a_skill_that_the_course_has_keeps_its_id():
    assert skills("name\nADDITION") == [{"id": "sk_add", "name": "ADDITION"}]


def test_every_faulty_row_is_named_and_nothing_is_taken():
    with pytest.raises(Invalid) as refusal:
        skills("name,prerequisites\nRatios,Halfs\nratios,\n,Addition")
    assert refusal.value.details.keys() == {"row 2", "row 3", "row 4"}
    assert "Halfs" in refusal.value.details["row 2"][0]


def test_a_faulty_sheet_names_faults_of_every_kind_at_once():
    with pytest.raises(Invalid) as refusal:
        skills(f"id,name,prerequisites\na/b,Ratios,\n,{'x' * 600},\n,Rates,Halfs; Thirts")
    assert list(refusal.value.details) == ["row 2", "row 3", "row 4"]
    assert "“Halfs”, “Thirts”" in refusal.value.details["row 4"][0]


def test_two_skills_with_one_name_get_a_note():
    sheet = read_skills(b"id,name\na,Ratios\nb,ratios", SkillIds("c"), ImportLimits())
    assert sheet.notes == [("row 3", "The skill with the id a has the same name.")]
