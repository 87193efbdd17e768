import pytest

from app.domain.derived_ids import result_digest
from app.domain.directions import known_direction
from app.domain.names import fold_value
from app.domain.settings import Rules


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("GPT-4o", " gpt_4O "),
        ("GPT\u20134o", "GPT - 4o"),
        ("RuscaRL + GEAR", "RuscaRL+GEAR"),
        ("e\u0301", "\u00c9"),
        (5, "5"),
        (5.0, 5),
        (None, " "),
    ],
)
def test_the_same(a, b):
    assert fold_value(a) == fold_value(b)


@pytest.mark.parametrize(
    ("a", "b"),
    [("Qwen3-1.7B", "Qwen3-17B"), ("C++", "C#"), ("1.10", "1.1"), ("-1", "1"), ("a b", "ab"), (0, None), (1, True)],
)
def test_not_the_same(a, b):
    assert fold_value(a) != fold_value(b)


@pytest.mark.parametrize(
    ("key", "role"),
    [
        ("RL Algorithm", "method"),
        ("Dataset variant", "condition"),
        ("Decoding algorithm", "measurement"),
        ("Judge Model", "measurement"),
        ("batch_size", "note"),
        ("Seed data", "condition"),
    ],
)
def test_joining_groups_takes_a_whole_key_and_parting_them_one_word(key, role):
    assert Rules().role(Rules().key(key))[0] == role


@pytest.mark.parametrize(
    ("metric", "direction"),
    [
        ("Top-1 Accuracy", "higher"),
        ("Word error rate", "lower"),
        ("Number of params", "neutral"),
        ("Accuracy drop", "unknown"),
    ],
)
def test_well_known_directions(metric, direction):
    assert known_direction(metric) == direction


def test_a_derived_id_never_changes_between_releases():
    # The first 24 digits of the SHA-256 of: ["gpt 4o",[["score",60.1]],[["shots","5"]],[],[["benchmark","b"]]]
    assert result_digest("GPT-4o", {"Score": 60.1}, {"Shots": 5}, {}, {"benchmark": "b"}) == "7bcc1095eb3ac4a9d0100de1"
