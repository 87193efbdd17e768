import io
import json

import pytest

from app.domain.errors import Invalid
from app.importers.source import Source

# The long ones cross the pieces that a file is read in, and so do some of the many numbers.
ITEMS = [{"a": "], " * 70_000}, *range(10**6, 10**6 + 30_000), [float("inf")], "é" * 200_000, 1.5e-7]


def items_of(text):
    return list(Source("list.json", io.BytesIO(text.encode())).json_items())


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("items", [ITEMS, []], ids=["long", "empty"])
def test_a_streamed_list_gives_its_items(items, indent):
    assert items_of(json.dumps(items, indent=indent)) == items


@pytest.mark.parametrize("text", ["[1, 2", "[1 2]", "[1,]", '[{"a": 1, "a": 2}]', "{}", "[" * 9000], ids=range(6))
def test_a_damaged_list_is_refused(text):
    with pytest.raises(Invalid):
        items_of(text)
