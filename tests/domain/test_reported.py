"""Contestants, and which of their reported figures are shown."""

from itertools import count

from app.domain.contestants import GroupInView, contestants_of
from app.domain.entries import Entry
from app.domain.groups import Member, default_split, form_groups
from app.domain.reported import GroupFigures
from app.domain.settings import Rules

RULES, IDS = Rules(), count()


def member(method, value=0, evaluator=None, owner="ada", **config):
    entry = Entry(f"r{next(IDS):04}", method, method, {"m": value}, config, evaluator=evaluator, submitted_by=owner)
    return Member(entry, RULES.read(config))


def contestants(*members):
    split = default_split(RULES, {key for one in members for key in one.settings})
    return contestants_of([GroupInView(group, RULES, split) for group in form_groups("b", members, split, split)])


def figures(*members, sign=1):
    (results,) = contestants(*members)
    return GroupFigures({contestant.method_slug: own for contestant, own in results.items()}, "m", sign)


def others(passed_over):
    return [(other.figure.source, other.figure.value, other.changes_winner) for other in passed_over]


def test_a_setting_with_one_value_in_view_makes_no_second_contestant():
    first, second = contestants(member("a", parameters="7B", shots=0), member("a", shots=0), member("a", shots=5))
    assert list(first) == list(second) == [("a", (("parameters", "7b"),))]


def test_a_setting_with_two_values_parts_those_that_leave_it_out_too():
    (found,) = contestants(member("a", parameters="7B"), member("a", parameters="9B"), member("a"), member("b"))
    assert sorted(len(contestant.settings) for contestant in found) == [0, 0, 1, 1]


def test_a_verdict_takes_both_figures_from_one_source():
    verdict = figures(member("a", 60.1, "X"), member("b", 61.0, "X"), member("b", 54.4, "Y")).verdict("a", "b")
    assert (verdict.a.value, verdict.b.value, verdict.same_source, verdict.disputed) == (60.1, 61.0, True, True)
    assert (others(verdict.a_passed_over), others(verdict.b_passed_over)) == ([], [("Y", 54.4, True)])


def test_a_second_source_that_reports_both_is_judged_on_its_own_pair():
    members = member("a", 60, "X"), member("b", 61, "X"), member("a", 70, "Y"), member("b", 71, "Y")
    verdict = figures(*members).verdict("a", "b")
    assert (verdict.a.source, others(verdict.a_passed_over)) == ("X", [("Y", 70, False)])
    assert figures(*members, member("c", 1, "Y")).verdict("a", "b").a.source == "Y"


def test_one_owners_results_without_a_source_are_repeats():
    found = figures(member("a", 0.1), member("a", 0.2), member("a", 9, owner="bo"), member("b", 1, "X"))
    verdict = found.verdict("a", "b")
    assert (verdict.a.value, len(verdict.a.entries), verdict.same_source) == (0.15, 2, False)
    assert others(verdict.a_passed_over) == [(None, 9, True)]


def test_a_column_takes_the_source_that_covers_most_of_its_rows():
    many = [member(name, 1, "X") for name in "axyz"]
    found = figures(*many, member("a", 5, "Y"), member("b", 4, "Y"), member("c", 2, "Z"))
    cells = found.column(["a", "b", "c", "absent"])
    assert {row: cell.figure.source for row, cell in cells.items()} == {"a": "Y", "b": "Y", "c": "Z"}
    assert others(cells["a"].passed_over) == [("X", 1, True)]
    assert others(found.column(["a"])["a"].passed_over) == [("Y", 5, False)]
