"""The official client, against a live server and over standard input and output."""

import json

import anyio
import httpx
import pytest
from mcp import Client, StdioServerParameters

from tests.client import INSTRUCTION, codes
from tests.servers import COMMAND, Server, environment

pytestmark = pytest.mark.xdist_group("mcp")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mcp")
    with Server(f"sqlite:///{folder}/likewise.db", folder / "log", "--demo", "--workers", "2") as running:
        yield running


def talk(target, conversation, **options):
    async def run():
        async with Client(target, **options) as client:
            return await conversation(client)

    return anyio.run(run)


def call(server, tool, **arguments):
    return talk(f"{server.url}/mcp", lambda client: client.call_tool(tool, arguments))


def answer(server, tool, **arguments):
    """A tool's answer, whose URL must give the API's."""
    result = call(server, tool, **arguments)
    assert not result.is_error, result.content[0].text
    assert json.loads(result.content[0].text) == result.structured_content
    return result.structured_content, httpx.get(result.structured_content["url"]).raise_for_status()


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_every_tool_says_that_it_only_reads(server, mode):
    tools = talk(f"{server.url}/mcp", lambda client: client.list_tools(), mode=mode).tools
    assert {tool.name for tool in tools} == {
        "search",
        "get_board",
        "compare_results",
        "head_to_head",
        "place_value",
        "get_evidence",
        "get_table",
        "get_curve",
        "check_table",
    }
    assert all(tool.annotations.read_only_hint for tool in tools)


def test_an_agent_finds_a_board_reads_it_and_compares(server):
    found, _ = answer(server, "search", query="instruction following", kind="benchmark")
    board, full = answer(server, "get_board", benchmark=found["hits"][0]["id"])
    assert len(json.dumps(board)) < len(full.text) * 0.6
    assert board["caveats"] == full.json()["caveats"]
    first, second = board["groups"][3]["results"]
    assert (board["groups"][3]["conditions"], first["rank"], first["value"]) == ({"Actor Model": "Qwen3-14B"}, 1, 78.8)
    comparison, _ = answer(server, "compare_results", a=first["id"], b=second["id"])
    assert (comparison["verdict"], comparison["delta"]) == ("comparable", 2.6)


def test_an_agent_asks_who_wins_and_where_a_number_stands(server):
    contest, full = answer(server, "head_to_head", benchmark=INSTRUCTION, a="Alternating RL", b="Scalarized RL")
    assert (contest["wins"], contest["losses"], contest["sign_test_p"], full.json()["wins"]) == (4, 0, 0.125, 4)
    place, _ = answer(
        server, "place_value", benchmark="healthbench", value=50, settings=["grader:GPT-4.1", "repeats:16"]
    )
    assert place["rank"] == 2
    assert "does_not_mean" in codes(place["caveats"])


@pytest.mark.parametrize(
    ("tool", "arguments", "choice"),
    [
        ("get_board", {"benchmark": "hard"}, "'healthbench-hard'"),
        ("get_board", {"benchmark": "a\0"}, "NUL"),
        ("get_board", {"benchmark": "healthbench", "metric": "F1"}, "'Raw score'"),
        ("get_board", {"benchmark": "healthbench", "where": ["grader"]}, "Key:Value"),
        ("place_value", {"benchmark": "healthbench", "value": 50, "setting": ["shots:5"]}, "'settings'"),
        ("head_to_head", {"benchmark": INSTRUCTION, "a": "PPO", "b": "Scalarized RL"}, "'Alternating RL'"),
    ],
)
def test_errors_list_the_valid_choices(server, tool, arguments, choice):
    result = call(server, tool, **arguments)
    assert result.is_error
    assert choice in result.content[0].text


def test_the_command_serves_the_same_tools_over_stdio(server):
    command = StdioServerParameters(
        command=COMMAND[0],
        args=[*COMMAND[1:], "mcp"],
        env=environment(server.database_url, public_url="https://results.example.org/"),
    )
    board = talk(command, lambda client: client.call_tool("get_board", {"benchmark": "healthbench"})).structured_content
    assert board["url"].startswith("https://results.example.org/sota/healthbench")
    assert board["groups"][1]["results"][0]["uncertainty"] == "SD 0.16 over 16 runs"


def test_evidence_comes_with_its_scope_and_what_is_not_established(server):
    found, full = answer(server, "get_evidence", result="healthbench-paper-o3")
    (study,) = found["grader_agreement"]
    assert (study["value"], "consensus criteria only" in study["summary"]) == (0.709, True)
    assert found["not_established"] == full.json()["not_established"]


def test_an_agent_reads_a_table_and_a_curve_and_checks_a_figure(server):
    table, _ = answer(server, "get_table", columns=[INSTRUCTION], where=["Actor Model:Qwen3-8B"])
    assert [(row["method"], row["cells"][0]["value"]) for row in table["rows"]] == [
        ("Alternating RL", 76.1),
        ("Scalarized RL", 75.0),
    ]
    curve, _ = answer(server, "get_curve", benchmark=INSTRUCTION, x="Actor Model", method="Alternating RL")
    assert [point["value"] for point in curve["series"][0]["points"]] == [57.6, 71.6, 76.1, 78.8]
    text = "Model,Actor Model,Score\nScalarized RL,Qwen3-8B,76.2\n"
    check, _ = answer(server, "check_table", table=text, benchmark=INSTRUCTION)
    assert check["cells"][0]["verdict"] == "differs"
    assert "Qwen3-14B" in check["cells"][0]["explanation"]
