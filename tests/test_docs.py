"""The manual says what the code does."""

import json
import re

import pytest
from typer.main import get_command

from app.cli.main import build_cli
from app.domain import directions, vocabulary
from app.exporters.boards.formats import WRITERS
from app.importers.formats import FORMATS
from app.schemas.boards.board import BoardQuery
from app.schemas.imports.options import ImportOptions
from tests.client import ok
from tests.samples import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def words_of(module):
    tables = [table for name, table in vars(module).items() if name.isupper() and isinstance(table, tuple)]
    return [f"`{word}`" for table in tables for word in table]


@pytest.mark.parametrize(
    "mentions",
    [
        words_of(vocabulary) + words_of(directions),
        [f"`{word}`" for words in vocabulary.SYNONYMS.values() for word in words],
        [f"`likewise {name}" for name in get_command(build_cli()).commands],
        [f"`{name}" for name in BoardQuery.model_fields],
        [f"`{format.name}`" for format in FORMATS] + [f"{writer.suffix}`" for writer in WRITERS],
        [f"`--{name.replace('_', '-')}" for name in ImportOptions.model_fields],
    ],
    ids=["words", "synonyms", "commands", "parameters", "formats", "options"],
)
def test_nothing_is_undocumented(mentions):
    text = "".join(page.read_text() for page in PAGES)
    assert [mention for mention in mentions if mention not in text] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def contains(whole, part):
    if isinstance(part, dict):
        return all(contains(whole[key], item) for key, item in part.items())
    if isinstance(part, list):
        return all(any(contains(candidate, item) for candidate in whole) for item in part)
    return whole == part


def test_the_readmes_request_gives_the_readmes_answer(demo):
    text = PAGES[0].read_text()
    path = re.search(r"curl 'http://127.0.0.1:8000(.*)'", text).group(1)
    shown = json.loads(re.search(r"```jsonc\n//.*?\n(.*?)```", text, re.DOTALL).group(1))
    assert contains(ok(demo.get(path)), shown)
