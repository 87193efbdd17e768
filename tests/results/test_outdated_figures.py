"""What a correction does to the figures that were made for the old value."""

import pytest

from tests.client import codes, ok, refused
from tests.harness import adjusted_metrics

INTERVAL = {"low": 58, "high": 62, "level": 0.95}
ERROR = {"stderr": 1, "examples": 500}


def patch(api, id, **fields):
    return api.patch(f"/results/{id}", json={"reason": "A typo.", **fields})


@pytest.mark.parametrize(
    ("change", "left", "warnings"),
    [
        ({"values": {"Score": 80}}, ERROR, ["uncertainty_dropped"]),
        ({"values": {"Score": 61}}, INTERVAL | ERROR, []),
        ({"values": {"Score": 0.6}}, {"examples": 500}, ["uncertainty_dropped"]),
        (
            {"values": {"Score": 80}, "uncertainty": {"Score": {"low": 78, "high": 82}}},
            {"low": 78, "high": 82, "level": 0.95} | ERROR,
            [],
        ),
        ({"uncertainty": {"Score": {"stderr": 2}}}, INTERVAL | {"stderr": 2, "examples": 500}, []),
        ({"uncertainty": {"Score": {"low": None}}}, ERROR, []),
        ({"uncertainty": {"Score": None}}, None, []),
        ({"uncertainty": {"Score": {}}}, None, []),
    ],
)
def test_uncertainty_stays_only_where_it_fits(api, change, left, warnings):
    api.benchmark()
    answer = ok(patch(api, api.result("A", 60, uncertainty={"Score": INTERVAL | ERROR}), **change))
    assert (answer["uncertainty"].get("Score"), codes(answer["warnings"])) == (left, warnings)


@pytest.mark.parametrize(
    ("sent", "change", "adjusted", "warnings"),
    [
        # 1,000 characters over the centre cost 4 points.
        ({"Score": 60, "Characters": 3000, "Adjusted": 56}, {"Score": 80}, 76, ["adjusted_value_dropped"]),
        ({"Score": 60, "Characters": 3000, "Adjusted": 56}, {"Characters": 4000}, 52, ["adjusted_value_dropped"]),
        ({"Score": 6, "Characters": 3000, "Adjusted": 56}, {"Score": 60}, 56, []),
        ({"Score": 60, "Characters": 3000, "Adjusted": 56}, {"Score": 80, "Adjusted": 56}, 56, []),
        ({"Score": 60, "Adjusted": 56}, {"Score": 80}, 56, ["adjusted_value_unchecked"]),
    ],
)
def test_a_reported_adjusted_value_stays_only_where_it_fits(api, sent, change, adjusted, warnings):
    api.benchmark(metrics=adjusted_metrics(2))
    answer = ok(patch(api, api.result(values=sent), values=change))
    assert (answer["values"]["Adjusted"], codes(answer["warnings"])) == (adjusted, warnings)


def test_a_derived_value_goes_only_with_one_of_its_inputs(api):
    api.benchmark(metrics=adjusted_metrics(2))
    id = api.result(values={"Score": 60, "Characters": 3000})
    refused(patch(api, id, values={"Adjusted": None}), 409, "is derived")
    assert ok(patch(api, id, values={"Adjusted": None, "Characters": None}))["values"] == {"Score": 60}
