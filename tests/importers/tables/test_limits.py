"""Small files that describe huge tables are refused before those are built."""

import gzip

import pytest

from tests.importers.tables.tables import refusal
from tests.importers.tables.test_workbook import workbook

TABULAR = "\\begin{tabular}{lc}Model & Acc\\\\ %s \\end{tabular}"
FILES = {
    "rows.csv.gz": lambda: gzip.compress(b"Model,Acc\n" + b"a,1\n" * 3_000_000, 1),
    "different.csv": lambda: "Model,Acc\n" + "".join(f"m{number},{number}\n" for number in range(900_000)),
    "commas.csv": lambda: "Model,Acc\n" + "," * 200_000,
    "ragged.csv": lambda: "Model,Acc\n" + "a,1\n" * 5000 + "a" + ",1" * 4900 + "\n",
    "bars.md": lambda: "|Model|Acc|\n|-|-|\n" + "|a|1|\n" * 100_000,
    "spans.md": lambda: "<table><tr><td colspan=4000 rowspan=4000>a" + "<tr>" * 4000 + "</table>",
    "cells.tex": lambda: TABULAR % ("&" * 400_000),
    "entries.json": lambda: "[" + "{}," * 1_000_000 + "{}]",
    "sheets.xlsx": lambda: workbook(change=lambda book: [book.create_sheet().cell(1500, 1500, 1) for _ in range(3)]),
}


@pytest.mark.parametrize("name", FILES)
def test_a_table_that_would_fill_the_memory_is_refused(name):
    error = refusal(FILES[name](), name=name)
    assert (error.code, "LIKEWISE_MAX_" in error.detail) == ("too_large", True)


def test_a_table_with_too_many_metrics_is_told_what_else_its_columns_may_be(api_with):
    answer = api_with(max_result_metrics=2).upload("Model,A,B,C\nAlder,1.5,2.5,3.5\n", benchmark="Quiz")
    assert all(words in answer.json()["detail"] for words in ("LIKEWISE_MAX_RESULT_METRICS", "--columns-are"))
