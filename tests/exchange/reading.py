"""Short ways to read a bank and to look at what came of it."""

import io
from pathlib import Path

import openpyxl

from app.features.exchange.banks.formats import read_bank

SAMPLES = Path(__file__).parent / "samples"


def read(text, format, **options):
    return read_bank(text.encode(), format=format, **options)


def only(text, format):
    bank = read(text, format)
    assert not bank.skipped
    (question,) = bank.questions
    return question


def reason(text, format):
    bank = read(text, format)
    assert not bank.questions
    (skipped,) = bank.skipped
    return skipped.reason


def texts(question, field="options"):
    return [part["text"] for part in question[field]]


def keys(question):
    return [option["text"] for option in question["options"] if option["correct"]]


def workbook(rows, formats=None, **other_sheets):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cell, number_format in (formats or {}).items():
        book.active[cell].number_format = number_format
    for name, others in other_sheets.items():
        sheet = book.create_sheet(name)
        for row in others:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
