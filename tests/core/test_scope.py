import pytest
from sqlalchemy import delete, func, select, update

from app.base.identity.models import Token, User
from app.core.scope import UnscopedQuery


def test_no_form_of_statement_reaches_another_organisation(school):
    other = school.site.new_school()
    other.users("student", 2)
    with school.writing() as db:
        assert db.scalar(select(func.count()).select_from(User)) == 1
        assert len(db.execute(select(User.id, Token.id).join_from(User, Token)).all()) == 1
        db.execute(update(User).values(name="Changed"))
        db.update_many(User, [{"id": "admin", "locale": "vi"}])
        db.execute(delete(Token))
    me = other.admin.get("/api/me")
    assert (me["name"], me["locale"]) == ("Administrator", None)


def test_sql_that_escapes_the_scope_is_refused(school):
    with school.reading() as db, pytest.raises(UnscopedQuery):
        db.execute(select(User.__table__.c.id))
