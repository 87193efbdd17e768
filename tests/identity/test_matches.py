import json
import shlex

from app.services.identity import resolving
from tests.client import codes, ok, refused, standings
from tests.commands import run
from tests.identity.state import everything, merge, undo
from tests.samples import SAMPLES, needs_samples


def listed(api, **query):
    return ok(api.get("/matches", params=query))["items"]


def proposed(api):
    return [(match["confidence"], *match["names"]) for match in listed(api)]


def apply(api, **choice):
    return ok(api.post("/matches/apply", json=choice))


def on_bench(api, *methods):
    api.benchmark()
    for score, method in enumerate(methods):
        api.result(method, score)


def test_matches_are_listed_and_applied_as_one_merge_up_to_a_confidence(api):
    on_bench(api, "Alder3.1 405B", "Alder 3.1 405B", "Alder 405B 3.1", "Alder 3.1", "Birch")
    before = everything(api)
    assert proposed(api) == [
        ("sure", "Alder3.1 405B", "Alder 3.1 405B"),
        ("likely", "Alder 405B 3.1", "Alder 3.1 405B"),
        ("possible", "Alder 3.1", "Alder 3.1 405B"),
    ]
    assert [listed(api)[0][field] for field in ("reasons", "results")] == [["The names differ only in spacing."], 2]
    assert ok(api.post("/matches/apply?dry_run=true", json={"confidence": "sure"}))["merged"] == 1
    assert everything(api) == before

    merged = apply(api, confidence="likely")
    assert (merged["merged"], proposed(api)) == (2, [("possible", "Alder 3.1", "Alder 3.1 405B")])
    assert (apply(api, confidence="likely")["id"], len(ok(api.get("/merges"))["items"])) == (None, 1)
    refused(api.post("/matches/apply", json={"confidence": "possible"}), 422, "only by its id")
    refused(api.post("/matches/apply", json={"ids": ["gone"]}), 404, "'gone'")
    undo(api, merged["id"])
    assert everything(api) == before


def test_possible_matches_never_join_two_dates_at_once_or_in_turn(api):
    on_bench(api, "Alder V3", "Alder-V3-0324", "Alder-V3-0506")
    first, second = (match["id"] for match in listed(api))
    refused(api.post("/matches/apply", json={"ids": [first, second]}), 409, "0324", "0506", "different dates")
    apply(api, ids=[first])
    assert proposed(api) == []


def test_a_bare_name_joins_one_publisher_only(api):
    on_bench(api, "Alder 7B", "google/alder-7b", "acme/alder-7b")
    assert apply(api, confidence="likely")["merged"] == 0
    ids = [match["id"] for match in listed(api)]
    refused(api.post("/matches/apply", json={"ids": ids}), 409, "different publishers")
    ok(api.post(f"/matches/{ids[0]}/dismiss"))
    (left,) = listed(api)
    api.result("microsoft/alder-7b")
    apply(api, ids=[left["id"]])
    assert proposed(api) == []


def test_a_base_model_may_be_the_plain_one_but_is_never_the_instruct_one(api):
    on_bench(api, "Alder K2", "Alder K2 Base", "Alder K2 Instruct")
    assert proposed(api) == [("possible", "Alder K2", "Alder K2 Base")]
    apply(api, ids=[listed(api)[0]["id"]])
    api.result("Alder K2 0905")
    assert proposed(api) == []


def test_a_match_with_base_warns_where_the_plain_name_also_has_a_chat_models_results(api):
    on_bench(api, "Alder V3", "Alder V3 Base")
    assert "chat" not in listed(api)[0]["reasons"][0]
    api.result("Alder V3", 9, {"model variant": "chat"})
    assert "'Alder V3' are marked as a chat or instruct model's" in listed(api)[0]["reasons"][0]


def test_names_that_one_table_gives_different_figures_are_not_proposed(api):
    ok(api.upload("Model,Accuracy\nBi-LSTM,61\nBiLSTM,62\nAlder 7B,70\nAlder (7B),70\n", "a.csv", benchmark="Quiz"))
    assert proposed(api) == [("sure", "Alder (7B)", "Alder 7B")]
    ok(api.upload("Model,Accuracy\nBi (LSTM),63\n", "b.csv", benchmark="Quiz"))
    assert [confidence for confidence, *_ in proposed(api)] == ["sure", "possible", "possible"]
    ids = [match["id"] for match in listed(api, confidence="possible")]
    refused(api.post("/matches/apply", json={"ids": ids}), 409, "one table")


def test_the_same_figures_on_three_boards_are_possible_unless_the_names_tell_them_apart(api):
    pairs = {
        10.1: ("Alder", "Our model"),
        20.2: ("Birch 7B", "Cedar 8B"),
        30.3: ("Elm", "Elm Instruct"),
        40.4: ("Fir", "Fir+"),
    }
    for offset, dataset in enumerate(("One", "Two", "Three")):
        assert proposed(api) == []
        slug = api.benchmark(dataset)
        for score, names in pairs.items():
            for name in names:
                api.result(name, score + offset, benchmark=slug)
    (match,) = listed(api)
    assert (match["confidence"], set(match["names"])) == ("possible", {"Alder", "Our model"})
    assert match["reasons"] == ["They have the same figures on 3 boards."]


def test_a_dismissed_pair_stays_apart_when_a_third_spelling_comes(api):
    on_bench(api, "Alder 7B", "Alder7B")
    id = listed(api)[0]["id"]
    for _ in range(2):
        ok(api.post(f"/matches/{id}/dismiss"))
    assert proposed(api) == []
    api.result("Alder (7B)")
    assert [confidence for confidence, *_ in proposed(api)] == ["possible", "possible"]
    assert merge(api, "method", "Alder7B", "Alder 7B")


def test_exact_match_is_likely_accuracy_unless_a_result_has_both(api):
    api.benchmark(metrics=[{"name": name} for name in ("EM", "Acc.", "Accuracy", "acc_norm")])
    for name in ("EM", "Acc.", "Accuracy", "acc_norm"):
        api.result(name + " model", values={name: 50})
    assert proposed(api) == [("sure", "Acc.", "Accuracy"), ("likely", "EM", "Accuracy")]
    api.result("Both", values={"EM": 60, "Acc.": 60})
    assert proposed(api) == [("sure", "Acc.", "Accuracy")]


def test_a_match_that_only_units_block_gives_the_command_that_frees_it(api):
    api.benchmark(metrics=[{"name": "acc"}, {"name": "Accuracy"}])
    api.result("A", values={"acc": 0.85}), api.result("B", values={"Accuracy": 80})
    answer = ok(api.get("/matches"))
    (command,) = answer["blocked"][0]["commands"]
    assert (answer["items"], command) == ([], "likewise edit bench --unit acc=FRACTION --unit Accuracy=PERCENT")
    assert command in run(api, "match")

    run(api, *shlex.split(command)[1:])
    assert "converts 'acc' from fraction to percent" in run(api, "match")
    run(api, "match", "--apply", "sure")
    assert standings(api.board()) == [[(1, "A", 85), (2, "B", 80)]]


def test_a_benchmarks_other_name_is_likely_and_brings_its_metrics_along(api):
    for dataset, metric in {
        "ARC-C": "Acc.",
        "arc_challenge": "Accuracy",
        "ARC-Easy": "Acc.",
        "IF-Eval": "x",
        "IFEval": "x",
    }.items():
        api.result("Alder", benchmark=api.benchmark(dataset, [{"name": metric}]), values={metric: 50})
    before = everything(api)
    assert proposed(api) == [("sure", "IF-Eval", "IFEval"), ("likely", "ARC-C", "arc_challenge")]
    merged = apply(api, confidence="likely")
    assert [(name["name"], name["into"]) for name in merged["names"]][-1] == ("Acc.", "Accuracy")
    assert len(standings(api.board("arc-challenge"))[0]) == 2
    undo(api, merged["id"])
    assert everything(api) == before


def test_benchmarks_that_differ_in_size_task_or_one_tables_figures_are_not_proposed(api):
    api.benchmark("Quiz 1", examples=10), api.benchmark("Quiz1", examples=20)
    api.benchmark("Wood", task="Parsing"), api.benchmark("Wood", task="Tagging")
    for dataset, score in {"BBH": 1, "BIG-Bench Hard": 2}.items():
        api.result("A", score, benchmark=api.benchmark(dataset), paper_id="one-paper")
    assert proposed(api) == []


def test_an_import_says_that_it_brought_matching_names(api):
    first = ok(api.upload("Model,Accuracy\nAlder 7B,61\n", "a.csv", benchmark="Quiz"))
    second = ok(api.upload("Model,Accuracy\nacme/alder-7b,62\n", "b.csv", benchmark="Quiz"))
    third = ok(api.upload("Model,Accuracy\nBirch,63\n", "c.csv", benchmark="Quiz"))
    assert ["names_match" in codes(report["warnings"]) for report in (first, second, third)] == [False, True, False]
    ok(api.post(f"/imports/{second['id']}/undo"))
    assert proposed(api) == []


def test_an_import_assumes_a_well_known_benchmarks_direction_and_says_so(api):
    for dataset, metric, direction in (
        ("SWE Verified", "Verdict", "higher"),
        ("WT103", "Test", "lower"),
        ("Quiz", "Verdict", "unknown"),
        ("HLE", "Refusals", "unknown"),
    ):
        report = ok(api.upload(f"Model,{metric}\nAlder,61.5\n", "a.csv", benchmark=dataset, column=f"{metric}=metric"))
        (held,) = ok(api.get(f"/benchmarks/{report['benchmarks'][0]}"))["metrics"]
        assumed = direction != "unknown"
        assert (held["direction"], held["direction_assumed"]) == (direction, assumed)
        assert ("direction_assumed" in codes(report["warnings"])) == assumed


def test_a_reader_resolves_names_through_aliases_and_sure_matches(api):
    on_bench(api, "Alder 7B", "Alder (7B)", "google/birch-2b", "acme/birch-2b", "Cedar")
    ok(api.patch("/methods/cedar", json={"aliases": ["Cypress 2"]}))
    api.benchmark("ARC-Challenge", [{"name": "Accuracy"}])
    with api.registry.reading() as read:
        found = resolving.methods(read, ["Alder (7B)", "alder7b", "Alder 8B", "Birch 2B", "Cypress2"])
        boards = resolving.benchmarks_called(read, [(None, "ARCChallenge"), (None, "ARC-C"), (None, "ARC")])
    assert {name: [method.name for method in methods] for name, methods in found.items()} == {
        "Alder (7B)": ["Alder (7B)", "Alder 7B"],
        "alder7b": ["Alder 7B", "Alder (7B)"],
        "Alder 8B": [],
        "Birch 2B": [],
        "Cypress2": ["Cedar"],
    }
    assert {name: (len(one.sure), len(one.likely)) for (_, name), one in boards.items()} == {
        "ARCChallenge": (1, 0),
        "ARC-C": (0, 1),
        "ARC": (0, 0),
    }
    (board,) = boards[None, "ARC-C"].likely
    assert (resolving.metrics(board, "Acc.").sure, resolving.metrics(board, "EM").likely) == (board.metrics,) * 2


def test_the_commands_list_dismiss_merge_and_undo(api):
    on_bench(api, "Alder 7B", "Alder7B", "Birch")
    (match,) = json.loads(run(api, "match", "--json"))["items"]
    assert "Would merge 1 name" in run(api, "match", "--apply", match["id"], "--dry-run")
    assert "Dismissed" in run(api, "match", "--dismiss", match["id"])
    assert run(api, "match") == "No matches.\n"
    id = run(api, "merge", "method", "alder7b", "--into", "Birch").split()[-1]
    assert id in run(api, "merges")
    assert "method 'Alder7B' out of 'Birch'" in run(api, "undo", id)


@needs_samples
def test_three_model_reports_meet_in_two_commands_and_part_again(api):
    for name, evaluator in {"deepseek-v3": "DeepSeek", "kimi-k2": "Moonshot", "llama-3.1": "Meta"}.items():
        run(api, "import", SAMPLES / "reports" / f"{name}.md", "--evaluator", evaluator)
    before = everything(api)

    def disagreements(benchmark, method):
        found = ok(api.get("/disagreements", params={"benchmark": benchmark, "method": method}))["items"]
        return [sorted(figure["value"] for figure in one["figures"]) for one in found]

    def slug_of(method):
        return ok(api.get("/lookup", params={"kind": "method", "name": method}))["slug"]

    first = json.loads(run(api, "match", "--apply", "likely", "--json"))["id"]
    assert disagreements("mmlu", "Qwen2.5 72B") == [[85.0, 86.1]]
    assert disagreements("gsm8k", "Qwen2.5 72B") == [[88.3, 90.4]]
    for plain, dated in (("DeepSeek-V3", "DeepSeek-V3-0324"), ("DeepSeek-V2", "DeepSeek V2-0506")):
        assert slug_of(plain) != slug_of(dated)
    assert disagreements("mmlu", "Llama 3.1 405B") == []

    second = json.loads(run(api, "merge", "metric", "macro_avg/acc_char", "--into", "Acc.", "--json"))["id"]
    assert disagreements("mmlu", "Llama 3.1 405B") == [[84.4, 85.2]]
    undo(api, first), undo(api, second)
    assert everything(api) == before
