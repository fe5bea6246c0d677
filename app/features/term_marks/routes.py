from operator import attrgetter

from flask import Response

from app.base.files.transfer import describe_download, download
from app.base.identity.actor import STAFF
from app.base.web.api import MEGABYTE, Api, Call
from app.core.paging import Page, WholeListQuery, page_of, paginate_list
from app.features.term_marks import column_changes, schemas, term_changes, terms
from app.features.term_marks.columns import MarkColumn
from app.features.term_marks.entries import save_entries
from app.features.term_marks.models import Term
from app.features.term_marks.service import TermMarks, term_marks

api = Api("term_marks")

TERMS = "/classes/<class_id>/terms"
TERM = f"{TERMS}/<term_id>"
COLUMN = "/classes/<class_id>/columns/<column_id>"


@api.operation(f"GET {TERMS}", STAFF, query=WholeListQuery, reply=page_of(schemas.TermSchema))
def list_terms(call: Call, class_id: str) -> Page[Term]:
    """A class's terms, earliest first. Every class has the term `first`."""
    found = terms.list_terms(call.db, call.actor, class_id)
    return paginate_list(found, attrgetter("id"), call.query)


@api.operation(
    f"POST {TERMS}", STAFF, body=schemas.NewTermSchema, reply=schemas.TermSchema, status=201
)
def add_term(call: Call, class_id: str) -> Term:
    """Start another term. What is not given is as in the term that it follows."""
    return term_changes.add_term(call.db, call.actor, class_id, call.body)


@api.operation(f"PATCH {TERM}", STAFF, body=schemas.TermChangeSchema, reply=schemas.TermSchema)
def change_term(call: Call, class_id: str, term_id: str) -> Term:
    """Change a term. Standard categories follow a change of scale."""
    return term_changes.change_term(call.db, call.actor, class_id, term_id, call.body)


@api.operation(f"DELETE {TERM}", STAFF)
def delete_term(call: Call, class_id: str, term_id: str) -> None:
    """Delete a later term that has no columns for paper, and its report cards."""
    term_changes.delete_term(call.db, call.actor, class_id, term_id)


@api.operation(f"GET {TERM}/marks", STAFF, reply=schemas.TermMarksSchema)
def get_term_marks(call: Call, class_id: str, term_id: str) -> TermMarks:
    """Each student's marks, the mean of each category, and the term mark."""
    return term_marks(call.db, call.actor, class_id, term_id)


@api.operation(f"GET {TERM}/marks.csv", STAFF, doc=describe_download("csv"))
def export_term_marks_csv(call: Call, class_id: str, term_id: str) -> Response:
    """A term's marks as CSV."""
    return _download(call, class_id, term_id, "csv")


@api.operation(f"GET {TERM}/marks.xlsx", STAFF, doc=describe_download("xlsx"))
def export_term_marks_xlsx(call: Call, class_id: str, term_id: str) -> Response:
    """A term's marks as a workbook."""
    return _download(call, class_id, term_id, "xlsx")


@api.operation(
    f"POST {TERM}/columns",
    STAFF,
    body=schemas.NewColumnSchema,
    reply=schemas.MarkColumnSchema,
    status=201,
)
def add_column(call: Call, class_id: str, term_id: str) -> MarkColumn:
    """Add a column for marks from paper."""
    return column_changes.add_column(call.db, call.actor, class_id, term_id, call.body)


@api.operation(
    f"PATCH {COLUMN}", STAFF, body=schemas.ColumnChangeSchema, reply=schemas.MarkColumnSchema
)
def change_column(call: Call, class_id: str, column_id: str) -> MarkColumn:
    """Move a column to another category or term, or leave it out of the term mark."""
    return column_changes.change_column(call.db, call.actor, class_id, column_id, call.body)


@api.operation(f"DELETE {COLUMN}", STAFF)
def delete_column(call: Call, class_id: str, column_id: str) -> None:
    """Delete a column for paper, with its marks."""
    column_changes.delete_column(call.db, call.actor, class_id, column_id)


@api.operation(
    "PATCH /classes/<class_id>/marks", STAFF, body=schemas.EntriesSchema, max_bytes=4 * MEGABYTE
)
def enter_marks(call: Call, class_id: str) -> None:
    """Enter scores, or excused or missing work. Other cells stay as they are.

    It is all or nothing.
    """
    save_entries(call.db, call.actor, class_id, call.body["entries"])


def _download(call: Call, class_id: str, term_id: str, format: str) -> Response:
    from app.features.term_marks.sheet import marks_sheet  # Its libraries are slow to load.

    return download(marks_sheet(call.db, call.actor, class_id, term_id, format))
