import pytest

from app.base.files.tables.number_formats import number_cell

ACCOUNTING = r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)'


@pytest.mark.parametrize(
    ("number", "style", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (7, "000", "007"),
        (7, '"HS"000', "HS007"),
        (2.675, "0.00", "2.68"),
        (-2.5, "0", "-3"),
        (0.5, "#.##", ".5"),
        (0.125, "0.0%", "12.5%"),
        (1234567.891, "#,##0.00", "1,234,567.89"),
        (1234567, '0.0,,"M"', "1.2M"),
        (25000, "#,##0\\ [$₫-42A]", "25,000 ₫"),
        (25000, "#,##0 VND", "25,000 VND"),
        (5, 'General" cm"', "5 cm"),
        (-5, "0;[Red]0", "-5"),
        (-5, ACCOUNTING, "$(5.00)"),
        (0, ACCOUNTING, "$-"),
        (1.75, "# ?/?", "1 3/4"),
        (1.75, "?/?", "7/4"),
        (2, "# ?/?", "2"),
        (0.5, "# ?/8", "4/8"),
        (0.3, "#\\ ??/100", "30/100"),
        (6.022e23, "0.00E+00", "6.02E+23"),
        (0.0009999, "0.0E+00", "1.0E-03"),
        (12345, "##0.0E+0", "12.3E+3"),
        (5551234, "[<=9999999]###-####;(###) ###-####", "555-1234"),
    ],
)
def test_a_number_is_shown_as_its_format_says(number, style, shown):
    assert number_cell(number, style)[:2] == (shown, "number")


@pytest.mark.parametrize("style", ["d-mmm", "[$-42A]dd/mm/yyyy;@", "[h]", "mm:ss.00"])
def test_a_date_or_time_is_known_by_its_format(style):
    assert number_cell(46024, style)[:2] == ("2026-01-02", "date")
