import pytest

from tests.client import INSTRUCTION, SCORE, ok, refused


def place(api, value, *settings, slug=INSTRUCTION, **parameters):
    return ok(api.get(f"/sota/{slug}/place", params={"value": value, "setting": settings, **parameters}))


@pytest.mark.parametrize(
    ("value", "rank", "ahead", "behind"),
    [(80, 1, None, 76.1), (76.1, 1, None, 76.1), (75.5, 2, 76.1, 75), (0, 3, 75, None)],
)
def test_a_number_is_ranked_among_its_like(demo, value, rank, ahead, behind):
    answer = place(demo, value, "actor_model:qwen3 8b", "seed:3")
    assert answer["rank"] == rank
    assert [rival and rival["value"] for rival in (answer["ahead"], answer["behind"])] == [ahead, behind]
    assert answer["group"]["id"] == demo.board(INSTRUCTION)["groups"][2]["id"]
    assert (answer["group"]["size"], answer["comparability"]) == (2, "unverified")


def test_new_settings_stand_alone_and_name_the_baselines_to_rerun(demo):
    before = demo.board(INSTRUCTION)
    answer = place(demo, 70, "Actor Model:Qwen3-8B", "shots:5")
    assert (answer["rank"], answer["group"], len(answer["nearest"])) == (None, None, 4)
    nearest = answer["nearest"][0]
    assert nearest["differences"] == [{"key": "shots", "role": "measurement", "yours": "5", "theirs": None}]
    assert [rival["method"] for rival in nearest["baselines"]] == ["Alternating RL", "Scalarized RL"]
    assert place(demo, 70, "Actor Model:Qwen3-8B", "shots:5", ignore="shots")["comparability"] == "mixed"
    assert demo.board(INSTRUCTION) == before


def test_without_a_required_setting_a_number_meets_only_its_own_source(demo):
    assert "'grader'" in place(demo, 60, slug="healthbench")["explanation"]
    assert place(demo, 62, slug="healthbench", evaluator="openai")["rank"] == 3
    assert place(demo, 50, "judge:GPT-4.1", "repeats:16", slug="healthbench")["rank"] == 2


def test_a_number_that_could_not_be_stored_is_refused(api):
    api.benchmark(metrics=[SCORE | {"max": 100}])
    for query, word in [("value=nan", "finite"), ("value=101", "bounds"), ("value=1&setting=a:1&setting=A:2", "two")]:
        refused(api.get(f"/sota/bench/place?{query}"), 422, word)


def test_a_value_that_matches_nothing_is_answered_with_those_that_would(api):
    api.benchmark()
    api.result(config={"temperature": 0.0})
    for path in ("/sota/bench?where=temperature:", "/sota/bench/place?value=1&setting=temperature:"):
        missed, met = (ok(api.get(path + value))["caveats"] for value in ("0.0", "0"))
        assert missed[0]["message"] == "No result here has 'temperature' written '0.0'. Its values: '0'."
        assert missed[1:] == met
