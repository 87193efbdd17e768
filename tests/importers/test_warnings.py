"""An import says what matters, once."""

import json

from tests.client import ok, standings
from tests.importers.tools import files


def warnings(api, content, **options):
    text = content if isinstance(content, str) else json.dumps(content)
    return [(one["code"], one["message"]) for one in ok(api.upload(text.encode(), **options))["warnings"]]


def test_boards_that_scatter_for_one_cause_share_a_warning(api):
    table = "model,dataset,host,acc\nA,X,one,0.5\nB,X,two,0.6\nA,Y,one,0.7\nB,Y,two,0.8\n"
    message = (
        "4 of 4 results imported into 'x', 'y' stand alone in their groups. The setting 'host' keeps them apart. "
        "If it cannot change a score, use --role 'host=note' (or =method)."
    )
    assert warnings(api, table) == [("results_stand_alone", message)]


def test_no_role_is_advised_where_the_shots_differ_too(api):
    warnings(api, files.lm_eval(shots=0))
    [(_, message)] = warnings(api, files.lm_eval(shots=5, arguments="add_bos_token=True"))
    assert message.endswith("keep them apart, and 'shots' is part of how a score is measured.")
    assert "'add_bos_token'" in message


def test_a_paper_is_disputed_only_by_another_title_or_code_link(api):
    def rows(model, **fields):
        cited = {"paper_title": "On sorting", "paper_url": "https://arxiv.org/abs/2601.00001"} | fields
        return files.pwc(files.pwc_table(files.pwc_row(model, **cited)))

    assert warnings(api, rows("A", paper_date="2026-01-02")) == []
    again = rows("B", paper_date="2026-01-09", paper_url="https://arxiv.org/pdf/2601.00001v2", paper_title="On Sorting")
    assert warnings(api, again) == []
    assert [code for code, _ in warnings(api, rows("C", paper_title="On counting"))] == ["paper_differs"]


def test_what_a_reader_suggests_for_a_new_board_is_no_dispute_with_an_old_one(api):
    warnings(api, files.pwc(files.pwc_table(description="Ten digits.")))
    assert warnings(api, files.pwc(files.pwc_table(files.pwc_row("B"), description="Handwriting."))) == []
    assert warnings(api, "model,cost,recall\nC,2.5,80.5\n", benchmark="sorting-on-digits") == []


def test_a_unit_that_differs_is_still_reported(api):
    warnings(api, "model,acc\nA,50.5%\n", benchmark="X")
    assert [code for code, _ in warnings(api, "model,acc\nB,0.6\n", benchmark="X", unit="FRACTION")] == [
        "benchmark_differs"
    ]


def test_a_possible_duplicate_is_named(api):
    [(code, message)] = warnings(api, "model,acc\nA,50.5\nA,50.7\n", benchmark="X")
    assert (code, message.partition(":")[0]) == ("possible_duplicate", "'A' on 'x'")


def test_a_board_that_ranks_nothing_says_how_to_give_a_direction(api):
    table = "model,MNLI\nA,87.6\nB,90.2\n"
    [(code, message)] = warnings(api, table, benchmark="X")
    assert (code, "'MNLI'" in message, "--direction higher" in message) == ("unknown_direction", True, True)
    assert warnings(api, table, benchmark="X", direction="higher") == []
    assert standings(api.board("x")) == [[(1, "B", 90.2), (2, "A", 87.6)]]


def test_a_unit_that_the_board_lacks_is_reported_once(api):
    warnings(api, "model,acc\nA,50.5\n", benchmark="X")
    assert [code for code, _ in warnings(api, "model,acc\nB,60%\n", benchmark="X")] == ["unit_not_converted"]


def test_a_name_that_differs_only_in_punctuation_is_pointed_out(api):
    warnings(api, "model,acc\nA,0.5\n", benchmark="Quiz hard")
    said = dict(warnings(api, "model,acc\nB,0.6\n", benchmark="Quiz (hard)"))
    assert "'quiz-hard' has another name" in said["slug_taken"]
