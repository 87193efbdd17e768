"""What holds for every answer: compression, CORS, and problem documents."""

import json

import pytest

from app.api.logs import JsonFormatter
from app.services.catalog import papers
from tests.client import REWARD, body, lines, ok, refused

BOARD = f"/sota/{REWARD}"
ORIGIN = {"Origin": "https://example.org"}


def test_a_board_is_gzipped_for_those_who_ask(demo):
    for _ in ("made", "cached"):
        zipped, plain = (demo.get(BOARD, headers={"Accept-Encoding": coding}) for coding in ("gzip", "identity"))
        assert (zipped.headers["content-encoding"], plain.headers.get("content-encoding")) == ("gzip", None)
        assert zipped.content == plain.content
        assert int(zipped.headers["content-length"]) < len(plain.content) / 3
        assert {"Accept", "Accept-Encoding"} <= set(zipped.headers["vary"].split(", "))


@pytest.mark.parametrize("path", [BOARD, "/results"])
@pytest.mark.parametrize(
    ("accepted", "coding"),
    [("gzip;q=0", None), ("*", "gzip"), ("GZIP", "gzip"), ("*, gzip;q=0", None), ("gzip;q=0.1, identity", None)],
)
def test_compression_follows_the_weights(demo, path, accepted, coding):
    assert demo.get(path, headers={"Accept-Encoding": accepted}).headers.get("content-encoding") == coding


def test_the_format_follows_the_weights(api):
    expected = {
        "text/html;charset=utf-8": "text/html",
        "TEXT/HTML": "text/html",
        "text/html, */*": "text/html",
        "application/json;q=0.5, text/*": "text/html",
        "text/html;q=0.1, */*": "application/json",
        "text/html;q=0": "application/json",
        "application/json, text/html": "application/json",
        "*/*": "application/json",
        ";;q=x,/": "application/json",
    }
    answers = {accept: api.get("/benchmarks", headers={"Accept": accept}) for accept in expected}
    assert {accept: answer.headers["content-type"].partition(";")[0] for accept, answer in answers.items()} == expected


def test_a_tag_is_strong_only_for_plain_bytes_and_revalidates_with_the_same_vary(api):
    api.benchmark()
    result = f"/results/{api.result(notes='Long enough to be compressed. ' * 50)}"
    for path in ("/sota/bench", result):
        plain, zipped = (api.get(path, headers={"Accept-Encoding": coding}) for coding in ("identity", "gzip"))
        assert zipped.headers["etag"] == f"W/{plain.headers['etag']}"
        again = api.get(path, headers={"If-None-Match": f'"other", {zipped.headers["etag"]}'})
        assert (again.status_code, again.content, again.headers["vary"]) == (304, b"", zipped.headers["vary"])
    ok(api.patch(result, json={"notes": "Short.", "reason": "Cut."}, headers={"If-Match": zipped.headers["etag"]}))
    assert api.get(result, headers={"If-None-Match": plain.headers["etag"]}).status_code == 200


def test_a_media_type_is_read_in_any_case(api):
    sent = json.dumps({"id": "one"})
    ok(api.post("/papers", content=sent, headers={"Content-Type": "Application/JSON; Charset=UTF-8"}), 201)
    refused(api.post("/papers", content=sent, headers={"Content-Type": "text/plain; json"}), 422, "Content-Type")
    api.benchmark()
    upload = api.build_request("POST", "/imports", files={"file": ("a.jsonl", lines(body()))})
    upload.headers["Content-Type"] = upload.headers["Content-Type"].replace(
        "multipart/form-data", "Multipart/Form-Data"
    )
    assert ok(api.send(upload))["created"] == 1


def test_other_sites_may_read_but_not_write(demo):
    def preflight(method):
        asked = {"Access-Control-Request-Method": method, "Access-Control-Request-Headers": "authorization"}
        return demo.options("/results", headers=ORIGIN | asked).status_code

    for path in (BOARD, "/sota/unknown"):
        headers = demo.get(path, headers=ORIGIN).headers
        assert headers["access-control-allow-origin"] == "*"
        assert "ETag" in headers["access-control-expose-headers"]
        assert "access-control-allow-credentials" not in headers
    assert [preflight(method) for method in ("GET", "POST", "PATCH")] == [200, 400, 400]


def test_reading_can_be_kept_to_listed_origins(api_with):
    api = api_with(cors_origins="https://example.org/, https://example.net")
    answers = [api.get("/health", headers={"Origin": f"https://example.{end}"}) for end in ("org", "net", "com")]
    allowed = [answer.headers.get("access-control-allow-origin") for answer in answers]
    assert allowed == ["https://example.org", "https://example.net", None]


def test_our_own_bug_is_explained_in_the_log_and_not_to_the_client(api, monkeypatch, caplog):
    def fail(*_):
        raise RuntimeError("an internal detail")

    monkeypatch.setattr(papers, "list_papers", fail)
    caplog.handler.setFormatter(JsonFormatter())
    answer = api.get("/papers")
    refused(answer, 500, id := answer.headers["x-request-id"])
    assert "internal detail" not in answer.text
    (entry,) = [entry for entry in map(json.loads, caplog.text.splitlines()) if entry["level"] == "error"]
    assert entry["request_id"] == id
    assert entry["traceback"].endswith("RuntimeError: an internal detail")
    ok(api.get("/health"))


def test_a_wrong_method_is_told_the_right_ones(api):
    refused(answer := api.delete("/papers/any"), 405, "GET, PATCH")
    assert answer.headers["allow"] == "GET, HEAD, PATCH"


@pytest.mark.parametrize(
    ("path", "status"),
    [("/nothing", 404), ("/papers/a%00b", 422), ("/papers/%ff%ed%a0%80", 404), ("/search?q=%00", 422)],
)
def test_an_odd_address_is_a_problem_document(api, path, status):
    refused(api.get(path), status)
