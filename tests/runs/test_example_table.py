import gzip
import io
import json

import pytest

from app.domain.errors import Invalid
from app.domain.terms import Unit
from app.importers import example_table, formats
from app.importers.findings import Finding
from app.importers.source import Source
from app.schemas.base import Notice
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.reports import Skipped

TABLE = "model,example_id,score\nalder,q1,1\nalder,q2,0\nbirch,q2,1\nbirch,q1,0.5\n"


def source(content, name="scores.csv"):
    return Source(name, io.BytesIO(content if isinstance(content, bytes) else content.encode()))


def read(content, kind=Finding, **options):
    return [one for one in example_table.read(source(content), ImportOptions(**options)) if isinstance(one, kind)]


def figures(content, **options):
    return [
        (found.method, {s.key: s.value for s in found.settings if s.key != "subset ids"}, m.metric, m.value)
        for found in read(content, **options)
        for m in found.measures
    ]


def as_json_lines(table):
    header, *rows = (line.split(",") for line in table.splitlines())
    return "".join(json.dumps(dict(zip(header, row, strict=True))) + "\n" for row in rows)


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.replace(",", "\t"),
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        gzip.compress(as_json_lines(TABLE).encode()),
        f"[{','.join(as_json_lines(TABLE).splitlines())}]",
        as_json_lines(TABLE).replace('"score"', '"metrics": {"score"').replace("}\n", "}}\n"),
        as_json_lines(TABLE).replace("{", f'{{"answer": "{"x" * 30_000}", '),
        TABLE.replace("\n", f",{'x' * 140_000}\n").replace("x" * 140_000, "answer", 1),
        TABLE.replace(",", ";").replace(".", ","),
        "Our evaluation\n# model,example_id,score\n\n" + TABLE + "Graded by script\n",
        TABLE + "alder,Total,1\nbirch,mean,0.75\n",
        TABLE.partition("birch")[0] + "score,model,example_id\n1,birch,q2\n0.5,birch,q1\n",
    ],
    ids=(
        "csv", "tsv", "spreadsheet", "gzipped json lines", "json list", "nested", "long lines", "long cells",
        "decimal commas", "title and remark", "totals", "joined files",
    ),
)  # fmt: skip
def test_each_model_is_one_result(content):
    assert formats.format_of(source(content), None) is example_table.FORMAT
    assert figures(content) == [("alder", {}, "score", 0.5), ("birch", {}, "score", 0.75)]
    measure = read(content)[1].measures[0]
    assert (measure.uncertainty, list(measure.example_scores.scores)) == ({"examples": 2, "stderr": 0.25}, [0.5, 1])


def numbered(header, id, score):
    return header + "\n" + "".join(f"{model},{id}{n},{score}\n" for model in ("alder", "birch") for n in range(25))


@pytest.mark.parametrize(
    "content",
    [
        "Model Name,Question ID,is_correct\nalder,a,True\nalder,b,False\n",
        "modelName,instanceId,resolved\nalder,a,yes\nbirch,a,no\n",
        "system,id,pass@1\nalder,a,1\nalder,b,0\n",
        "example_id,judged\na,3\nb,4\n",
        numbered("model,task_id,reward", "Quiz/", 0.25),
    ],
)
def test_the_usual_names_of_the_columns_are_known(content):
    assert formats.format_of(source(content), None) is example_table.FORMAT


@pytest.mark.parametrize(
    "content",
    [
        "id,model,score\n1,alder,0.7\n2,birch,0.6\n3,alder,0.5\n",
        "id,model,score\n1,alder,1\n2,birch,0\n",
        "id,model,score\n" + "".join(f"{n},{'ab'[n % 2]},0.{n}\n" for n in range(1, 60)),
        "model,task_id,accuracy\nalder,quiz,0.7\nalder,exam,0.6\nbirch,quiz,0.5\n",
        "model,prompt_id,accuracy\nalder,p1,0.7\nalder,p2,0.6\nbirch,p1,0.5\n",
        "model,instance_id,score\nalder,i-1,70\nbirch,i-2,60\n",
        "model,examples,score\nalder,100,1\nalder,200,0\n",
    ],
)
def test_a_leaderboard_is_not_taken_for_one(content):
    assert formats.format_of(source(content), None).name == "csv"


def test_a_model_that_lacks_examples_is_a_subset():
    table = TABLE + "cedar,q1,1\ncedar,q2,\ndogwood,q2,0\nelm,q1,0\n"
    settings = [{s.key: s.value for s in found.settings} for found in read(table)]
    assert [one.get("subset") for one in settings] == [None, None, 1, 1, 1]
    assert settings[2] == settings[4] != settings[3]
    assert "'cedar' has no score for 1 of the 2 examples, such as 'q2'" in read(table, Notice)[0].message


def test_benchmarks_settings_and_metrics_are_kept_apart():
    table = (
        "dataset,model,shots,split,qid,prompt,em,f1,latency\n"
        "quiz,alder,0,dev,1,Why?,1,1,9\nquiz,alder,5,dev,1,Why?,0,0.5,9\n"
        "quiz,alder,0,test,2,How?,0,0,9\nexam,alder,0,dev,7,Who?,1,1,9\n"
    )
    assert [
        (found.dataset, [s.value for s in found.settings], [m.value for m in found.measures]) for found in read(table)
    ] == [
        ("quiz", [0, "dev"], [1, 1]),
        ("quiz", [5, "dev"], [0, 0.5]),
        ("quiz", [0, "test"], [0, 0]),
        ("exam", [0, "dev"], [1, 1]),
    ]
    assert "'prompt', 'latency'" in read(table, Notice)[0].message


def test_repeats_are_averaged_within_their_example():
    table = "model,example_id,seed,score\nalder,q1,42,1\nalder,q1,7,1\nalder,q2,7,0\n"
    (measure,) = read(table)[0].measures
    assert (measure.value, measure.example_scores.repeats) == (0.5, [2, 1, 1])
    with pytest.raises(Invalid, match="two rows for the example 'q2' with the same 'seed'"):
        read(table + "alder,q2,7,1\n")


def test_rows_that_an_unread_column_may_tell_apart_are_not_taken_for_repeats():
    table = "model,example_id,mood,score\nalder,q1,calm,1\nalder,q1,wild,0\n"
    with pytest.raises(Invalid, match="'mood'"):
        read(table)
    assert [figure[1:] for figure in figures(table, column=["mood=setting"])] == [
        ({"mood": "calm"}, "score", 1),
        ({"mood": "wild"}, "score", 0),
    ]
    assert [notice.code for notice in read(table, Notice, column=["mood=ignore"])] == ["rows_read_as_repeats"]


def test_a_question_is_kept_only_as_its_hash():
    first, second = (
        found.measures[0].example_scores.question_hashes
        for found in read("model,example_id,question,score\nalder,q1,Why?,1\nbirch,q1,How?,1\n")
    )
    assert first != second
    assert len(first[0]) == 16


def test_what_cannot_be_read_is_reported_with_its_line():
    skipped = read(TABLE + "cedar,q1,high\ncedar,,1\n,q1,1\ncedar,q2,inf\n", Skipped)
    assert [one.where for one in skipped] == ["line 6", "line 7", "line 8", "line 9"]
    with pytest.raises(Invalid, match="line 6: has 2 cells"):
        read(TABLE + "cedar,q")


def test_a_key_that_only_later_lines_have_is_read():
    first = [{"benchmark": "quiz", "model": "alder", "example_id": n, "acc": n % 2} for n in range(1200)]
    later = [{"benchmark": "exam", "model": "alder", "example_id": 1, "shots": n, "f1": n / 10} for n in (0, 5)]
    first[7]["acc"] = "timeout"
    content = "".join(json.dumps(row) + "\n" for row in first + later)
    assert figures(content) == [
        ("alder", {"shots": ""}, "acc", 599 / 1199),
        ("alder", {"shots": 0}, "f1", 0),
        ("alder", {"shots": 5}, "f1", 0.5),
    ]
    assert [one.where for one in read(content, Skipped)] == ["line 8"]


def test_a_column_of_scores_may_begin_empty():
    table = "dataset,model,qid,acc,bleu\n" + "".join(f"quiz,alder,{n},1,\n" for n in range(1200)) + "exam,alder,1,,30\n"
    assert figures(table) == [("alder", {}, "acc", 1), ("alder", {}, "bleu", 30)]


def test_percent_signs_give_the_unit_unless_only_some_scores_have_one():
    table = "model,example_id,score\nalder,q1,50%\nalder,q2,0\n"
    (measure,) = read(table)[0].measures
    assert (measure.value, measure.unit) == (25, Unit.PERCENT)
    with pytest.raises(Invalid, match="Only some of the scores of 'alder' have a percent sign"):
        read(table + "alder,q3,0.5\n")


def test_a_comma_that_may_mark_thousands_needs_the_option():
    table = "model;example_id;score\nalder;q1;1,250\nalder;q2;2\n"
    with pytest.raises(Invalid, match=r"'1,250'.*--decimal"):
        read(table)
    assert [figures(table, decimal=mark)[0][3] for mark in ("comma", "point")] == [1.625, 626]


def test_an_example_may_be_called_sum_where_examples_have_names():
    assert figures("model,example_id,pass\nalder,sum,1\nalder,reverse,0\n") == [("alder", {}, "pass", 0.5)]


def test_a_table_without_scores_is_refused_and_an_answer_is_no_score():
    table = "model,example_id,answer\nalder,1,42\nalder,2,7\nbirch,1,42\n"
    assert formats.format_of(source(table), None) is example_table.FORMAT
    with pytest.raises(Invalid, match="no column holds the score"):
        read(table)


def test_any_column_can_be_named_as_the_example():
    stated = ["who=method", "nr=examples", "ok=value"]
    assert figures("who,nr,ok\nalder,1,1\nalder,2,0\n", column=stated) == [("alder", {}, "ok", 0.5)]


def test_epochs_are_not_averaged_silently():
    table = "model,example_id,epoch,score\nalder,q1,1,0\nalder,q1,2,1\n"
    assert "--column epoch=setting" in read(table, Notice)[0].message
    assert [figure[3] for figure in figures(table, column=["epoch=setting"])] == [0, 1]


@pytest.mark.parametrize("header", ["question", "problem"])
def test_examples_that_are_named_by_their_text_get_its_hash_as_their_id(header):
    table = TABLE.replace("example_id", header).replace("q1", "Name a prime number").replace("0.5", "0")
    assert formats.format_of(source(table), None) is example_table.FORMAT
    first, second = (sorted(found.measures[0].example_scores.ids, key=len) for found in read(table))
    assert (first, first[0], len(first[1])) == (second, "q2", 16)
