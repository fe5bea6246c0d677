"""The same rows as a file of each spreadsheet format."""

import csv
import io
import zipfile
from html import escape
from typing import NamedTuple

import xlsxwriter
import xlwt

OFFICE = "urn:oasis:names:tc:opendocument:xmlns"
ODS_STYLES = {
    "sup": 'style:text-position="super 58%"',
    "sub": 'style:text-position="-33% 58%"',
    "u": 'style:text-underline-style="solid"',
}


class Number(NamedTuple):
    value: float
    format: str
    shown: str


class Marked(NamedTuple):
    """A text whose middle part is `sup`, `sub` or `u`."""

    before: str
    tag: str
    inside: str
    after: str


class Merged(NamedTuple):
    text: str
    columns: int


def packed(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def repacked(data, part, change):
    source = zipfile.ZipFile(io.BytesIO(data))
    parts = {name: source.read(name) for name in source.namelist()}
    return packed({name: change(xml) if part in name else xml for name, xml in parts.items()})


def as_csv(rows):
    file = io.StringIO()
    csv.writer(file).writerows(rows)
    return file.getvalue().encode()


def as_xlsx(rows):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True, "strings_to_urls": False}) as book:
        sheet = book.add_worksheet()
        fonts = {"sup": {"font_script": 1}, "sub": {"font_script": 2}, "u": {"underline": 1}}
        for row, column, cell in _placed(rows):
            match cell:
                case Number(value, format):
                    sheet.write_number(row, column, value, book.add_format({"num_format": format}))
                case Marked(before, tag, inside, after):
                    font = book.add_format(fonts[tag])
                    sheet.write_rich_string(row, column, before, font, inside, after)
                case Merged(text, columns):
                    sheet.merge_range(row, column, row, column + columns - 1, text)
                case _:
                    sheet.write(row, column, cell)
    return file.getvalue()


def as_xls(rows):
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Sheet1")
    fonts = {"sup": "escapement superscript", "sub": "escapement subscript", "u": "underline on"}
    for row, column, cell in _placed(rows):
        match cell:
            case Number(value, format):
                sheet.write(row, column, value, xlwt.easyxf(num_format_str=format))
            case Marked(before, tag, inside, after):
                runs = [before, (inside, xlwt.easyfont(fonts[tag])), (after, xlwt.Font())]
                sheet.write_rich_text(row, column, runs)
            case Merged(text, columns):
                sheet.write_merge(row, row, column, column + columns - 1, text)
            case _:
                sheet.write(row, column, cell)
    book.save(file)
    return file.getvalue()


def as_ods(rows):
    return ods_of("".join(ods_row("".join(map(ods_cell, row))) for row in rows))


def ods_of(rows_xml):
    spaces = " ".join(
        f'xmlns:{name}="{OFFICE}:{name}:1.0"' for name in ("office", "table", "text", "style")
    )
    styles = "".join(
        f'<style:style style:name="{tag}"><style:text-properties {look}/></style:style>'
        for tag, look in ODS_STYLES.items()
    )
    content = (
        f"<office:document-content {spaces}><office:automatic-styles>{styles}"
        '</office:automatic-styles><office:body><office:spreadsheet><table:table table:name="One">'
        f"{rows_xml}</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    media_type = "application/vnd.oasis.opendocument.spreadsheet"
    return packed({"mimetype": media_type, "content.xml": content})


def ods_row(cells_xml, repeated=1):
    return f'<table:table-row table:number-rows-repeated="{repeated}">{cells_xml}</table:table-row>'


def ods_cell(cell, repeated=1):
    given, covered = f'table:number-columns-repeated="{repeated}"', ""
    match cell:
        case Number(value, _, text):
            given += f' office:value-type="float" office:value="{value}"'
        case Marked(before, tag, inside, after):
            text = f'{before}<text:span text:style-name="{tag}">{inside}</text:span>{after}'
        case Merged(text, columns):
            given += f' table:number-columns-spanned="{columns}"'
            covered = "<table:covered-table-cell/>" * (columns - 1)
        case _:
            text = escape(str(cell))
    return f"<table:table-cell {given}><text:p>{text}</text:p></table:table-cell>{covered}"


def as_html(rows):
    body = "".join(f"<tr>{''.join(map(_html_cell, row))}</tr>\n" for row in rows)
    head = "<!DOCTYPE html><html><head><style>td {}</style></head>"
    return f"{head}<body><table>{body}</table></body></html>".encode()


def _html_cell(cell):
    match cell:
        case Number(_, _, shown):
            return f"<td>{shown}</td>"
        case Marked(before, tag, inside, after):
            return f"<td>{before}<{tag}>{inside}</{tag}>{after}</td>"
        case Merged(text, columns):
            return f'<td colspan="{columns}">{text}</td>'
    return f"<td>{escape(str(cell))}</td>"


def _placed(rows):
    for row, cells in enumerate(rows):
        column = 0
        for cell in cells:
            if cell != "":
                yield row, column, cell
            column += cell.columns if isinstance(cell, Merged) else 1


WORKBOOKS = {"xlsx": as_xlsx, "xls": as_xls, "ods": as_ods}
WITH_FORMATTING = WORKBOOKS | {"html": as_html}
ALL = WITH_FORMATTING | {"csv": as_csv}
