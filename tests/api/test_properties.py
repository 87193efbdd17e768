"""The rules, held over generated boards."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.client import body, ok
from tests.conftest import renew

# Each value with the one that it means, written out here so that the code under test has no say.
MEANS = {5: "5", "5": "5", 0: "0", "A b": "ab", "a-B": "ab", "1.10": "1.10", "1.1": "1.1", "": None, None: None}
SPLITTING = {"shots": "shots", "Judge Model": "grader", "backbone": "backbone"}

configs = st.dictionaries(st.sampled_from([*SPLITTING, "seed", "algorithm"]), st.sampled_from([*MEANS]), max_size=3)
results = st.builds(
    body,
    st.sampled_from(["GPT-4o", "gpt 4o", "Llama", "RuscaRL + GEAR"]),
    st.sampled_from([0, 1, 1.5, 2, -3]),
    configs,
    paper_id=st.sampled_from([None, "p", "q"]),
)
# Ids of their own keep apart two results that differ only in spelling.
boards = st.lists(results, min_size=1, max_size=14).map(lambda sent: [r | {"id": f"r{n}"} for n, r in enumerate(sent)])
few = settings(max_examples=25)


def board_of(api, batches, direction="higher", required=()):
    renew(api).benchmark(metrics=[{"name": "Score", "direction": direction}], required_settings=required)
    for batch in batches:
        ok(api.post("/results/batch", json={"results": batch}))
    return api.board()


def however_spelled(board):
    """A group is headed as its earliest result spells its settings, so that a later one cannot respell it."""
    groups = [
        group | {"conditions": {key: MEANS[value] for key, value in group["conditions"].items()}}
        for group in board["groups"]
    ]
    return json.loads(json.dumps(board | {"benchmark": None, "groups": groups}).replace("a-B", "A b"))


@few
@given(sent=boards, required=st.sampled_from([(), ("grader",)]), data=st.data())
def test_the_order_of_writes_never_changes_a_board(api, sent, required, data):
    shuffled = data.draw(st.permutations(sent))
    together, apart = (
        board_of(api, batches, required=required) for batches in ([sent], [shuffled[::2], shuffled[1::2]])
    )
    assert however_spelled(together) == however_spelled(apart)


@few
@given(sent=boards)
def test_results_share_a_group_exactly_when_their_splitting_settings_agree(api, sent):
    groups = board_of(api, [sent])["groups"]
    held = [{tuple(MEANS[row["config"].get(key)] for key in SPLITTING) for row in group["results"]} for group in groups]
    assert all(len(values) == 1 for values in held)
    assert len(set().union(*held)) == len(groups)
    assert sum(group["size"] for group in groups) == len(sent)


@few
@given(sent=boards, direction=st.sampled_from(["higher", "lower"]))
def test_a_rank_is_one_more_than_the_number_of_better_results(api, sent, direction):
    sign = 1 if direction == "higher" else -1
    for group in board_of(api, [sent], direction)["groups"]:
        rows = group["results"]
        assert [row["rank"] for row in rows] == [
            1 + sum(sign * o["value"] > sign * r["value"] for o in rows) for r in rows
        ]
        assert rows == sorted(rows, key=lambda row: (row["rank"], row["id"]))


@few
@given(sent=boards | st.lists(results, min_size=1, max_size=10))
def test_a_retry_changes_nothing(api, sent):
    board, log = board_of(api, [sent]), ok(api.get("/changes"))
    assert ok(api.post("/results/batch", json={"results": sent[::-1]}))["unchanged"] == len(sent)
    assert (api.board(), ok(api.get("/changes"))) == (board, log)
