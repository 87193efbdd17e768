"""Files that cannot be imported: each is told why, and none takes much memory or time to refuse."""

import contextlib
import gzip
import json
import random
import tracemalloc

import pytest
import yaml

from app.domain.errors import LikewiseError, TooLarge
from app.importers.tools import pwc
from app.schemas.limits import Limits, in_force
from tests.client import SCORE, body, lines, refused
from tests.importers.reading import read
from tests.importers.tools import files
from tests.importers.tools.files import zipped

LIMIT = 8 << 20
TABLE = "model,benchmark,acc\ncafé,quiz,1\n"


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("paper.csv", b"%PDF-1.7\n1,2\n3,4\n", "This is a PDF"),
        ("paper", zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "Word document"),
        ("paper.doc", b"\xd0\xcf\x11\xe0" + bytes(600), "Word document"),
        ("table.png", b"\x89PNG\r\n", "image"),
        ("scores.csv", b"", "is empty"),
        ("scores.csv", b"\xef\xbb\xbf\r\n \n", "is empty"),
        ("scores.csv.gz", gzip.compress(b""), "is empty"),
        ("scores.csv", TABLE.encode("cp1252"), "Try --encoding cp1252 or --encoding utf-16"),
        ("notes", "café crème".encode("cp1252"), "Try --encoding cp1252 or --encoding utf-16"),
        ("results.json", json.dumps(files.lm_eval()).encode("utf-16"), "--encoding utf-16"),
        ("scores.csv", TABLE.encode("utf-16-le"), "--encoding utf-16-le"),
    ],
    ids=range(11),
)
def test_a_refusal_says_what_to_do(api, name, content, words):
    assert "none of the formats" not in refused(api.upload(content, name), 422, words)["detail"]


@pytest.fixture
def small_limit():
    previous = in_force.set(Limits(max_unpacked_bytes=LIMIT))
    yield
    in_force.reset(previous)


def swollen(start, unit, size, end=b""):
    return gzip.compress(start + unit * (size // len(unit)) + end, 1)


BENCHMARK = lines({"type": "benchmark", "dataset": "Bench", "metrics": [SCORE]}).encode()
SWOLLEN = {
    "lists": lambda: swollen(b"[", b"[],", LIMIT // 10, b"[]]"),
    "objects": lambda: swollen(b"[", b"{},", LIMIT // 10, b"{}]"),
    "objects on lines": lambda: swollen(b'{"model": "a", "acc": 1}\n', b"{}\n", LIMIT // 20),
    "past the limit": lambda: swollen(TABLE.encode(), b"a,quiz,1\n", LIMIT * 2),
    "one line": lambda: swollen(b'{"type": "result", "notes": "', b"a", LIMIT // 2, b'"}'),
    "blank lines": lambda: swollen(BENCHMARK, b"\n", LIMIT // 2),
    "one task": lambda: swollen(b'[{"task": "a", "subtasks": [], "datasets": [', b"{},", LIMIT // 2, b"{}]}]"),
    "keys": lambda: json.dumps({"score": 1, "score:std": 0} | dict.fromkeys(range(LIMIT // 150), 1)),
    "decimals": lambda: swollen(b'[{"task": "a", "subtasks": [], "x": [', b"0.5,", LIMIT // 2, b"0]}]"),
    "yaml": lambda: swollen(b"- dataset:\n    id: a\n", b"- {}\n", LIMIT // 50),
    "members": lambda: zipped(dict.fromkeys(map(str, range(5000)), b"")),
    "members that add up": lambda: zipped(dict.fromkeys("abc", b" " * (LIMIT // 2))),
    "gzips in a zip": lambda: zipped(dict.fromkeys("abc", swollen(b"", b" ", LIMIT // 2))),
}


@pytest.mark.parametrize("kind", SWOLLEN)
def test_a_small_file_that_would_fill_memory_is_refused_before_it_does(small_limit, kind):
    content = SWOLLEN[kind]()
    tracemalloc.start()
    try:
        with pytest.raises(TooLarge, match="LIKEWISE_MAX_UNPACKED_BYTES"):
            read(content, method=None if kind in ("one line", "blank lines") else "a")
        assert tracemalloc.get_traced_memory()[1] < LIMIT * 1.5
    finally:
        tracemalloc.stop()


def test_a_file_of_nothing_but_unusable_parts_is_given_up():
    with pytest.raises(LikewiseError, match="Over 20,000 parts"):
        read(json.dumps(files.eee(*[0] * 21_000)))


DOCUMENTS = [
    *map(json.dumps, (files.lm_eval(), files.inspect(), files.eee(), files.pwc(), files.lighteval(), files.mteb())),
    json.dumps({"score": 0.5, "score:std": 0.1}),
    files.card(),
    yaml.safe_dump([files.eval_entry()]),
    BENCHMARK.decode() + lines(body()),
    TABLE,
    "model,example_id,score\na,1,0\na,2,1\n",
    json.dumps([{"model": "a", "benchmark": "quiz", "acc": 1}]),
    "- model: a\n  benchmark: quiz\n  acc: 1\n",
    "# Quiz\n| Model | Benchmark | F1 |\n|---|---|---|\n| a | quiz | **1.5** ± 0.1 |\n",
    "\\begin{tabular}{lll}\nModel & Benchmark & F1 \\\\\n\\textbf{a} & quiz & 1 \\\\\n\\end{tabular}\n",
]
FOLDERS = [files.helm(), files.lm_eval_folder(), {"Sums.json": files.mteb(), "model_meta.json": {"name": "a"}}]
PIECES = [*(bytes([byte]) for byte in b'{}[]",:|&\\\n\0-0\xff'), b"null", b"NaN", b"1e999", b"9" * 400, b"[]", b"{}"]


def mutated(content, draw):
    for _ in range(draw.randint(1, 3)):
        start = draw.randrange(len(content) + 1)
        end = start + draw.choice((0, 1, 2, 8, 40))
        content = content[:start] + draw.choice((b"", draw.choice(PIECES), content[start:end] * 30)) + content[end:]
    return content


@pytest.mark.parametrize("seed", range(2))
def test_any_damage_to_any_format_gives_a_reading_or_a_refusal(seed):
    draw, outcomes = random.Random(seed), set()
    for _ in range(20):
        damaged = [mutated(text.encode(), draw) for text in DOCUMENTS]
        damaged += [
            mutated(whole, draw) for whole in (files.archive(files.inspect()), gzip.compress(BENCHMARK, mtime=0))
        ]
        for folder in FOLDERS:
            name = draw.choice(list(folder))
            damaged += [
                zipped(folder | {name: mutated(files.written(folder[name]), draw)}),
                mutated(zipped(folder), draw),
            ]
        for content in damaged:
            with contextlib.suppress(LikewiseError):
                outcomes.add(read(content).format)
    assert {"lm-eval", "helm", "csv", "markdown"} <= outcomes


LONG = {"stop": ["x" * 100] * 1000}
NAMES = [f"n{number}x" for number in range(500)]
REPETITIVE = {
    "lm-eval": lambda: files.lm_eval(config={"gen_kwargs": LONG}) | {"results": {name: {"acc": 1} for name in NAMES}},
    "inspect": lambda: files.inspect(scores=list(map(files.inspect_score, NAMES)), task_args=LONG),
    "lighteval": lambda: files.lighteval(loaded=LONG, results={f"{name}|0": {"em": 1} for name in NAMES}),
    "eee": lambda: files.eee(*map(files.eee_result, NAMES), model_info={"id": "a", "additional_details": LONG}),
    "helm": lambda: zipped(files.helm(arguments=LONG, stats=[files.helm_stat("f1", 1, name) for name in NAMES])),
    "mteb": lambda: zipped(
        {
            "Sums.json": files.mteb() | {"scores": {name: {"f1": 1} for name in NAMES}},
            "model_meta.json": {"name": "a", "experiment_kwargs": LONG},
        }
    ),
    "hf-card": lambda: files.card(files.card_result(*({"config": name, "value": 1} for name in NAMES), args=LONG)),
}


@pytest.mark.parametrize("kind", REPETITIVE)
def test_long_arguments_shared_by_many_results_are_refused_at_once(kind):
    with pytest.raises(TooLarge, match="500 results share arguments"):
        read(files.written(REPETITIVE[kind]()), format=kind)


def test_a_dump_of_nothing_but_empty_tasks_is_given_up(monkeypatch):
    monkeypatch.setattr(pwc, "_MOST_WITHOUT_ROWS", 10)
    assert len(read(json.dumps(files.pwc(*[files.pwc_table(dataset=name) for name in NAMES[:20]]))).results) == 20
    for dump in (files.pwc(subtasks=[{"task": "a"}] * 20), files.pwc(*[{}] * 20)):
        with pytest.raises(TooLarge, match="without rows"):
            read(json.dumps(dump))
