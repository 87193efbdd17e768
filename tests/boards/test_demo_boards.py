"""The three published boards, whose figures are those of their source pages."""

import pytest

from tests.client import INSTRUCTION, MEDICAL, REWARD, codes, ok, standings
from tests.samples import SAMPLES, needs_samples


def sizes(board):
    return [group["size"] for group in board["groups"]]


@pytest.fixture(params=["demo", pytest.param("pages", marks=needs_samples)])
def loaded(request, api):
    if request.param == "demo":
        return api.load_demo()
    for page in (SAMPLES / "sota-pages").iterdir():
        ok(api.upload(page.read_bytes()), 201)
    return api


def test_alternating_rl_leads_at_every_model_size(loaded):
    board = loaded.board(INSTRUCTION, metric="Score")
    assert board["grouped_by"] == ["Actor Model"]
    assert [group["conditions"]["Actor Model"] for group in board["groups"]] == [f"Qwen3-{n}B" for n in (1.7, 4, 8, 14)]
    assert standings(board) == [
        [(1, "Alternating RL", first), (2, "Scalarized RL", second)]
        for first, second in [(57.6, 55.6), (71.6, 69), (76.1, 75), (78.8, 76.2)]
    ]
    assert board["settings"] == [
        {"key": "Actor Model", "role": "condition", "decided_by": "default"},
        {"key": "RL Algorithm", "role": "method", "decided_by": "vocabulary"},
    ]
    first, second = board["groups"][0]["results"]
    assert (first["id"], first["method_slug"]) == ("69ba482547f34ce924a3749e", "alternating-rl")
    assert first["paper_id"] == first["origin_paper_id"] == second["paper_id"] == "69ba316a0636e5bf4afc05ed"
    assert second["origin_paper_id"] is None
    assert {group["comparability"] for group in board["groups"]} == {"same_source"}


def test_a_declared_metric_without_values_is_an_empty_board(loaded):
    board = ok(loaded.get(f"/sota/{INSTRUCTION}?metric=Time%2Fstep%20(s)"))
    assert (board["metric"]["unit"], board["metric"]["direction"]) == ("TIME", "lower")
    assert (board["groups"], board["without_metric"]) == ([], 8)
    assert [(metric["name"], metric["results"]) for metric in board["metrics"]] == [("Score", 8), ("Time/step (s)", 0)]


def test_ignoring_the_pipeline_gives_two_mixed_groups(loaded):
    board = loaded.board(REWARD)
    assert sizes(board) == [6, 6, 3, 3]
    board = loaded.board(REWARD, ignore="Pipeline Category")
    assert [(g["size"], g["comparability"], g["mixed"], g["results"][0]["value"]) for g in board["groups"]] == [
        (9, "mixed", ["Pipeline Category"], 63.8),
        (9, "mixed", ["Pipeline Category"], 65.7),
    ]
    assert "mixed_groups" in codes(board["caveats"])


def test_declaring_the_protocol_part_of_the_method_joins_the_medical_board(loaded):
    ok(loaded.patch(f"/benchmarks/{MEDICAL}", json={"roles": {"Protocol": None}}))
    assert sizes(loaded.board(MEDICAL)) == [12, 3, 1, 1]
    ok(loaded.patch(f"/benchmarks/{MEDICAL}", json={"roles": {"protocol": "method"}}))
    (group,) = standings(board := loaded.board(MEDICAL))
    assert (len(group), group[0]) == (17, (1, "GLM-4.7 & ANDES (Ours)", 37.2))
    assert [(rank, value) for rank, _, value in group[9:]] == [(10, 0)] * 8
    assert "many_zeros" in codes(board["caveats"])


def test_loading_the_demo_again_changes_nothing(demo):
    before = ok(demo.get("/benchmarks")), ok(demo.get("/imports"))
    assert sizes(demo.board(MEDICAL)) == [17]
    demo.load_demo()
    assert (ok(demo.get("/benchmarks")), ok(demo.get("/imports"))) == before
