from tests.client import body, codes, ok, refused
from tests.suites.quizzes import averages, board, figures, said, two_quizzes


def save(api, headers=None, **fields):
    return api.post("/suites", json={"title": "Ours", "column": ["Quiz", "Exam"], **fields}, headers=headers)


def suite(api, **parameters):
    return ok(api.get("/suites/ours", params=parameters))


def test_a_suite_is_live_and_weighs_its_columns(api):
    two_quizzes(api)
    saved = ok(save(api, description="Two tests.", weights={"Exam": 3}), 201)
    assert (saved["slug"], saved["column"], saved["weights"]) == ("ours", ["quiz:Score", "exam:Score"], {"exam": 3})
    assert averages(suite(api)) == {"birch": 56.4375, "alder": 47.625, "cedar": None}
    ok(api.post("/results", json=body("cedar", 60, {"shots": 0}, benchmark="exam")))
    assert averages(suite(api))["cedar"] == 65
    assert [row["method"] for row in suite(api, sort="quiz", reverse=True)["rows"]] == ["birch", "alder", "cedar"]
    page = api.get("/suites/ours.md", params={"decimals": 1}).text
    assert page.startswith("# Ours\n\nTwo tests.")
    assert "| birch | 60.0 | 55.3 | 56.4 |" in page
    assert "Weights: 3 for Exam; 1 for the others." in page


def test_a_column_that_weighs_nothing_is_shown_and_makes_no_gap(api):
    two_quizzes(api)
    board(api, "Cost", ("alder", 9), metric={"name": "Dollars", "unit": "CURRENCY", "direction": "lower"})
    ok(save(api, column=["quiz", "cost"], weights={"cost": 0}))
    assert averages(suite(api)) == {"cedar": 80, "alder": 70.5, "birch": 60}


def test_what_a_table_would_refuse_is_not_saved(api):
    two_quizzes(api)
    refused(save(api, column=["quizz"]), 404, "Quiz")
    refused(save(api, column=["quiz"], weights={"exam": 2}), 422, "not one of the suite's columns")
    refused(save(api, weights={"exam": 0, "quiz": 0}), 422, "more than 0")
    refused(save(api, weights={"exam": -1}), 422)
    refused(save(api, group=["0123"]), 422, "'0123'")
    assert ok(api.get("/suites"))["items"] == []


def test_saving_again_changes_nothing_and_only_the_owner_or_a_curator_edits(api):
    two_quizzes(api)
    ana, ben = api.signed("contributor", "ana"), api.signed("contributor", "ben")
    refused(save(api, api.ANONYMOUS), 401)
    ok(save(api, ana), 201)
    assert ok(save(api, ana), 200)["outcome"] == "unchanged"
    refused(save(api, ana, column=["quiz"]), 409, "'ours' exists")
    assert ok(save(api, ben), 201)["slug"].startswith("ours-")
    refused(api.patch("/suites/ours", json={"title": "Mine"}, headers=ben), 403, "'ana'")
    ok(api.patch("/suites/ours", json={"title": "Mine", "reason": "Shorter."}, headers=ana))
    assert ok(api.patch("/suites/ours", json={"archived": True}))["owner"] == "ana"
    assert [one["owner"] for one in ok(api.get("/suites"))["items"]] == ["ben"]
    assert suite(api)["title"] == "Mine"
    logged = [one for one in ok(api.get("/changes", params={"kind": "suite"}))["items"] if one["subject"] == "ours"]
    assert [(one["action"], one["actor"], one["reason"]) for one in logged] == [
        ("created", "ana", None),
        ("updated", "ana", "Shorter."),
        ("updated", "curator", None),
    ]


def test_a_column_that_is_taken_out_takes_its_weight_and_group_along(api):
    two_quizzes(api)
    ok(save(api, weights={"exam": 3}, group=[api.board("exam")["groups"][1]["id"]]))
    changed = ok(api.patch("/suites/ours", json={"column": ["quiz"]}))
    assert (changed["weights"], changed["group"]) == ({}, [])


def test_a_suite_outlasts_renames_and_merges_of_what_it_names(api):
    two_quizzes(api)
    five = api.board("exam")["groups"][1]["id"]
    ok(save(api, method=["cedar", "alder"], baseline="alder", group=[five], weights={"exam:Score": 3}, sort="exam"))
    board(api, "Final", ("Cedar XL", 5, {"shots": 1}), ("dogwood", 6, {"shots": 1}))
    ok(api.patch("/methods/alder", json={"name": "Alder 1"}))
    ok(api.post("/methods/cedar/merge", json={"into": "cedar-xl"}))
    ok(api.post("/benchmarks/exam/merge", json={"into": "final"}))
    ok(api.patch("/benchmarks/final/metrics/Score", json={"name": "Marks"}))
    ok(api.patch("/benchmarks/quiz", json={"dataset": "Pop quiz"}))
    found = suite(api)
    assert [column["key"] for column in found["columns"]] == ["quiz:Score", "final:Marks"]
    assert [values for _, *values in figures(found)] == [[80, 99], [70.5, None]]
    assert (found["rows"][0]["average"], found["baseline_label"]) == (94.25, "Alder 1")
    assert "no_longer_found" not in codes(found["caveats"])
    assert ok(api.patch("/suites/ours", json={"sort": "quiz"}))["group"] == [found["columns"][1]["group_id"]]


def test_a_chosen_group_that_empties_is_not_replaced_by_another(api):
    ids = two_quizzes(api)
    ok(save(api, group=[api.board("exam")["groups"][1]["id"]]))
    ok(api.post(f"/results/{ids[-1]}/retract", json={"reason": "It leaked."}))
    found = suite(api)
    assert figures(found) == [("cedar", 80, None), ("alder", 70.5, None), ("birch", 60, None)]
    assert set(averages(found).values()) == {None}
    assert "Exam" in said(found, "no_longer_found")


def test_a_prefix_takes_in_new_boards(api):
    board(api, "quiz_art", ("alder", 10))
    ok(save(api, column=["quiz_*"], weights={"quiz_*": 2, "quiz_art": 1}))
    board(api, "quiz_law", ("alder", 40))
    assert averages(suite(api)) == {"alder": 30}


def test_the_demo_has_a_suite_across_its_healthbench_boards(demo):
    [saved] = ok(demo.get("/suites"))["items"]
    found = ok(demo.load_demo().get(f"/suites/{saved['slug']}"))
    assert figures(found)[0] == ("GPT-6 Astra", 58.3, 36.6, 95.5, 64.7)
    assert found["rows"][0]["average"] == 63.775
