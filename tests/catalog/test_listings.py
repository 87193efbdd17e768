import pytest

from tests.client import INSTRUCTION, ok


def found(api, path, field="name", **parameters):
    return [item[field] for item in ok(api.get(path, params=parameters))["items"]]


@pytest.mark.parametrize(
    ("q", "expected"),
    [
        ("GPT-4o", ["GPT-4o", "GPT-4o mini", "ChatGPT-4o"]),
        ("gpt_4O", ["GPT-4o", "GPT-4o mini", "ChatGPT-4o"]),
        ("4o", ["GPT-4o", "ChatGPT-4o", "GPT-4o mini"]),
        ("C++", ["C++", "C++ coder"]),
        ("100%", ["100% data"]),
        ("%", ["100% data"]),
        ('"quoted" OR', ['a "quoted" or name']),
        ("ÉCOLE", ["école"]),
        ("#", ["C#"]),
        ("ni", ["GPT-4o mini"]),
        ("Éc", ["école"]),
        ("nothing", []),
    ],
)
def test_search_finds_any_part_of_a_name_and_exact_matches_first(api, q, expected):
    api.benchmark()
    names = ["ChatGPT-4o", "GPT-4o mini", "GPT-4o", "C++ coder", "C++", "C#", "100% data", "1000 data", "école"]
    for name in [*names, 'a "quoted" or name']:
        api.result(name)
    assert found(api, "/search", q=q) == expected


def test_a_name_that_holds_the_whole_query_comes_before_one_with_its_words_apart(api):
    api.benchmark()
    for name in ("mini o3", "openai/o3-mini-high"):
        api.result(name)
    assert found(api, "/search", q="o3-mini") == ["openai/o3-mini-high", "mini o3"]


def test_search_covers_every_kind_and_its_paths_answer(demo):
    hits = ok(demo.get("/search?q=health"))["items"] + ok(demo.get("/search?q=alternating"))["items"]
    assert {hit["kind"] for hit in hits} == {"benchmark", "dataset", "task", "paper", "method"}
    assert all(demo.get(hit["path"]).is_success for hit in hits)
    assert ok(demo.get("/search?q=health&page=50"))["page"]["total"] == len(hits) - 1


@pytest.mark.parametrize("path", ["/benchmarks", "/metrics", "/results", "/papers", "/methods", "/tasks", "/datasets"])
def test_pages_of_a_list_add_up_to_it(demo, path):
    whole = ok(demo.get(path))
    size = whole["page"]["total"] // 2
    pages = [ok(demo.get(path, params={"page": number, "page_size": size})) for number in (1, 2, 3, 4)]
    assert [item for page in pages for item in page["items"]] == whole["items"]
    assert {page["page"]["total"] for page in pages} == {len(whole["items"])}


def test_lists_are_filtered(demo):
    assert len(found(demo, "/results", "id", benchmark=INSTRUCTION, method="Scalarized RL")) == 4
    assert found(demo, "/results", "method", evaluator="artificial analysis") == ["Claude Opus 5.5", "GPT-6 Astra"]
    assert found(demo, "/methods", benchmark=INSTRUCTION) == ["Alternating RL", "Scalarized RL"]
    assert found(demo, "/benchmarks", "slug", task="Health-domain instruction following") == [INSTRUCTION]
    assert found(demo, "/benchmarks", "results", dataset="healthbench-hard") == [6]
    assert found(demo, "/metrics", benchmark=INSTRUCTION, unit="TIME") == ["Time/step (s)"]
    assert ok(demo.get(f"/benchmarks/{INSTRUCTION}/metrics/Time%2Fstep%20(s)"))["direction"] == "lower"
    assert len(ok(demo.get("/datasets/healthbench"))["benchmarks"]) == 7


def test_a_dataset_tells_its_own_benchmarks_from_those_with_similar_names(api):
    for dataset in ("MMLU", "MMLU-Pro"):
        api.benchmark(dataset)
    assert found(api, "/datasets", "benchmarks") == [1, 1]
    listed = ok(api.get("/datasets/mmlu"))["benchmarks"]
    assert [(one["slug"], one["similar"]) for one in listed] == [("mmlu", False), ("mmlu-pro", True)]


def test_search_finds_names_as_people_type_them(api):
    api.benchmark()
    for dataset in ("HealthBench Hard", "SQuAD2.0"):
        api.benchmark(dataset)
    for name in ("GPT-4", "Llama 3.1 405B", "Llama-3.1-8B", "Alder 18B", "pythia-v1.1-160m", "claude-3-5", "gpt-3-04"):
        api.result(name)
    hashed = "0a8b" * 6
    ok(api.post("/papers", json={"id": hashed, "title": "Schrödinger’s quiz", "authors": ["Invented Łab"]}))
    ok(api.post("/papers", json={"arxiv_id": "2505.08775", "doi": "10.1000/x_y"}))
    expected = {
        "gpt4": ["GPT-4"],
        "llama3": ["Llama-3.1-8B", "Llama 3.1 405B"],
        "llama 405b": ["Llama 3.1 405B"],
        "8b": ["Alder 18B", "Llama-3.1-8B"],
        "gpt-4": ["GPT-4"],
        "pythia-160m": ["pythia-v1.1-160m"],
        "llama-405b": ["Llama 3.1 405B"],
        "llama-3-1-8b": ["Llama-3.1-8B"],
        "Claude 3.5": ["claude-3-5"],
        "1.8b": ["Llama-3.1-8B"],
        "18b": ["Alder 18B"],
        "hard healthbench": ["HealthBench Hard"] * 2,
        "squad 2.0": ["SQuAD2.0"] * 2,
        "arXiv:2505.08775": ["2505.08775"],
        "https://arxiv.org/abs/2505.08775v2": ["2505.08775"],
        "doi:10.1000/x_y": ["2505.08775"],
        "Schrodinger": ["Schrödinger’s quiz"],
        "schrodinger's": ["Schrödinger’s quiz"],
        "lab quiz": ["Schrödinger’s quiz"],
        hashed[:8]: ["Schrödinger’s quiz"],
        "llama quiz": [],
        "--": [],
    }
    assert {q: found(api, "/search", q=q) for q in expected} == expected
    assert found(api, "/methods", q="405B llama") == ["Llama 3.1 405B"]
