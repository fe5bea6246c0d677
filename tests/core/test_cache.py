from types import SimpleNamespace

from app.core.cache import by_revision


def test_only_the_last_two_revisions_of_each_schools_course_are_kept():
    loaded = []

    @by_revision(100, size=len)
    def load(db, id, revision):
        loaded.append(value := db.organization_id + id + revision)
        return value

    for asked in ("ax1", "bx1", "ay1", "ax2", "ax1", "ax3", "ax2", "bx1", "ay1", "ax1"):
        assert load(SimpleNamespace(organization_id=asked[0]), *asked[1:]) == asked
    assert loaded == ["ax1", "bx1", "ay1", "ax2", "ax3", "ax1"]
