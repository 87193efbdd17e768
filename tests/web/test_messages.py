"""The services' messages in a page's words."""

import pytest

from app.domain.errors import Fault, Invalid
from app.web import messages, words


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("No run has the id 'x'. GET /runs lists them.", "No run has the id 'x'."),
        (
            "No benchmark has the slug 'a.b'. GET /benchmarks lists them, and POST /benchmarks adds one.",
            "No benchmark has the name 'a.b'.",
        ),
        ("They are kept; PATCH /results/r.1 changes them.", "They are kept."),
        ("It is past the limit of 1,000 (LIKEWISE_MAX_NAME_LENGTH).", "It is past the limit of 1,000."),
        ("Name it with --metric.", "Name it with “Metric”."),
        ("Give --method NAME, --column HEADER=method.", "Use “Method”, or “Columns” to read a column as method."),
        ("Give --column 'heading=benchmark'.", "Use “Columns” set to heading=benchmark."),
        ("So: --table 1 --rename 'A=B'", "So: “Table” set to 1 and “Rename methods” set to A=B"),
        ("Give --decimal point.", "Use “Decimal mark” set to point."),
        ("If so, use --role 'Top k=note'.", "If so, use “Role” set to Top k=note."),
        ("They lack it; --set adds it.", "They lack it; “Settings” adds it."),
        ("'PERCENT' is converted from FRACTION.", "'PERCENT' is converted from fraction."),
        ("`likewise match` lists them.", "A curator finds them under “Matching names”."),
        ("It is 10 per 1 hour. Try again in 3595 seconds.", "It is 10 per hour. Try again in 60 minutes."),
        ("line 2: values.Score: is too high", "line 2: Score: is too high"),
        ("'vllm --task GET /x' is unknown, as is --other.", "'vllm --task GET /x' is unknown, as is --other."),
    ],
)
def test_a_message_names_fields_and_leaves_the_users_text_alone(said, shown):
    assert messages.plain(said) == shown


@pytest.mark.parametrize(
    ("loc", "message", "shown"),
    [
        (("query", "a_variant"), "is not one of 'x'", "“Settings of the first” is not one of 'x'."),
        (("body", "values", "F1.5"), "Input should be a valid number, unable to parse", "“F1.5” must be a number."),
        (("uncertainty", "Score", "stderr"), "Input should be above 0", "“Standard error of Score” must be above 0."),
        (("set", 0), "must be written Key=Value", "“Settings” must be written Key=Value."),
        (("line 3", "source_url"), "not an address", "line 3, Address of the source: not an address."),
        (("query", "page_size"), "Input should be less than or equal to 1000", "“Page size” must be at most 1,000."),
        (("kind",), "Input should be 'third_party' or 'other'", "“Kind” must be third party or other."),
        (("query",), "view=flat cannot go with group_by", "The flat view cannot go with “Group by”."),
        ((), "min is above max", "Min is above max."),
    ],
)
def test_a_fault_is_a_sentence_about_a_label(loc, message, shown):
    assert messages.lines(Invalid.of([Fault(loc, message)])) == [shown]


def test_each_table_of_a_refused_file_has_its_own_line():
    refusal = Invalid("Nothing is stored. table 1 (line 1): No method. table 2, Chat (line 9): No number.")
    lines = ["Nothing is stored.", "Table 1 (line 1): No method.", "Table 2, Chat (line 9): No number."]
    assert messages.lines(refusal) == lines


def test_thousands_are_separated_only_before_the_decimal_point():
    written = [999, 1000, "-1234567.12345", "0.12345"]
    assert [words.thousands(number) for number in written] == ["999", "1,000", "-1,234,567.12345", "0.12345"]
