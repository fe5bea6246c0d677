"""Spreadsheets, read as people save them and written so that Excel shows them as they are."""
