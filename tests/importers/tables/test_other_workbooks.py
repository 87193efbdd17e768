"""Workbooks in the formats of older Excel (.xls) and of LibreOffice (.ods)."""

import datetime
import io
import random
import zipfile

import pytest
import xlwt

from app.domain.errors import LikewiseError
from tests.importers.tables.tables import configs, places, refusal, table, values

SHOWN = [({"F1": 76.5}, {"F1": "PERCENT"}, "2025-03-14"), ({"F1": 0.07}, {}, "2025-11-01")]


def xls():
    book = xlwt.Workbook()
    sheet, day = book.add_sheet("Scores"), xlwt.easyxf(num_format_str="dd/mm/yyyy")
    for x, header in enumerate(["Model", "Shots", "F1", "Date"]):
        sheet.write(0, x, header)
    sheet.write_merge(1, 2, 0, 0, "A")
    sheet.write(1, 1, 0)
    sheet.write(1, 2, 0.765, xlwt.easyxf(num_format_str="0.0%"))
    sheet.write(1, 3, datetime.date(2025, 3, 14), day)
    sheet.write(2, 1, 5)
    sheet.write(2, 2, 0.07)
    sheet.write(2, 3, datetime.date(2025, 11, 1), day)
    sheet.write(3, 0, "B")
    sheet.row(3).set_cell_error(2, "#DIV/0!")
    book.add_sheet("Draft").visibility = 1
    book.save(file := io.BytesIO())
    return file.getvalue()


def cell(text="", **attributes):
    written = ""
    for name, value in attributes.items():
        prefix = "table" if name.startswith("number") else "calcext" if value == "error" else "office"
        written += f' {prefix}:{name.replace("_", "-")}="{value}"'
    return f"<table:table-cell {written}>{text and f'<text:p>{text}</text:p>'}</table:table-cell>"


def row(*cells, repeated=1):
    return f'<table:table-row table:number-rows-repeated="{repeated}">{"".join(cells)}</table:table-row>'


def ods(*rows):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr(
            "content.xml",
            '<office:document-content><style:style style:name="ta2"><style:table-properties table:display="false"/>'
            f'</style:style><table:table table:name="Scores">{"".join(rows)}</table:table>'
            '<table:table table:name="Draft" table:style-name="ta2"/></office:document-content>',
        )
    return file.getvalue()


def number(value, shown, kind="float", **attributes):
    return cell(shown, value_type=kind, value=value, **attributes)


PADDING = cell(number_columns_repeated=16000)
ODS_ROWS = [
    row(cell("Model"), cell("Shots"), cell("F1"), cell("Date"), PADDING),
    row(
        cell("A<office:annotation><text:p>Ask why</text:p></office:annotation>", number_rows_spanned=2),
        number(0, "0"),
        number(0.765, "77 %", "percentage"),
        cell("14.03.25", value_type="date", date_value="2025-03-14"),
    ),
    row(
        "<table:covered-table-cell/>",
        number(5, "5"),
        number(0.07, "0,1"),
        cell("01.11.25", value_type="date", date_value="2025-11-01T09:30:00"),
    ),
    row(cell("B"), cell(), cell("#DIV/0!", value_type="error")),
    row(PADDING, repeated=1_048_000),
]


@pytest.mark.parametrize(("format", "content"), [("xls", xls()), ("ods", ods(*ODS_ROWS))], ids=["xls", "ods"])
def test_cells_are_read_as_the_sheet_shows_them(format, content):
    found = table(content)
    assert found.format == format
    assert [(result.values, result.units, result.date) for result in found.results] == SHOWN
    assert ([result.method for result in found.results], configs(found)) == (["A", "A"], [{"Shots": 0}, {"Shots": 5}])
    assert places(found) == ["sheet 'Scores', row 4, column 'F1'", "sheet 'Draft'"]
    assert [warning.code for warning in found.warnings] == ["mixed_units"]


def test_repeated_cells_and_gaps_keep_their_places():
    header = row(cell(number_columns_repeated=2), cell("Model"), cell("F1"), cell("EM"))
    scores = row(cell(number_columns_repeated=2), cell("A"), number(1.5, "1.5", number_columns_repeated=2))
    found = table(ods(row(PADDING, repeated=3), header, scores))
    assert (values(found), found.records[0].where) == ([("A", {"F1": 1.5, "EM": 1.5})], "sheet 'Scores', row 5")


@pytest.mark.parametrize(
    "rows",
    [
        [row(number(1, "1", number_columns_repeated=16000), repeated=1_000_000)],
        [row(cell(number_columns_repeated=10**12), cell("far"))],
        [row(cell(), repeated=10**12), row(cell("far"))],
    ],
)
def test_a_small_file_cannot_describe_a_huge_sheet(rows):
    assert refusal(ods(*rows)).code == "too_large"


@pytest.mark.parametrize("content", [xls(), ods(*ODS_ROWS)], ids=["xls", "ods"])
def test_a_damaged_workbook_is_read_or_refused(content):
    assert refusal(content[:1200]).code == "bad_archive"
    chance, refused = random.Random(0), 0
    for _ in range(150):
        damaged = bytearray(content)
        for _ in range(3):
            damaged[chance.randrange(100, min(len(content), 2800))] = chance.randrange(256)
        try:
            table(bytes(damaged))
        except LikewiseError:
            refused += 1
    assert refused
