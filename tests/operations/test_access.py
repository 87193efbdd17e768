"""Who gets in. The walks take their routes from the app, so a new route is covered as soon as it exists."""

import re

import pytest
from fastapi.routing import iter_route_contexts

from app.api.authentication import SESSION_COOKIE
from app.domain.access import OPERATOR
from app.services.operations import sign_ins
from app.storage import changes
from tests.client import REWARD, new_token, ok, refused
from tests.storage.answers import opened

pytestmark = pytest.mark.xdist_group("access")

ORDER = ["reader", "contributor", "curator", "admin"]
# The least role for each operation that takes a token. It is written out, so that a route cannot vouch for itself.
ROLES = {
    "contributor": """
        create_benchmark update_benchmark create_metric update_metric create_paper update_paper
        create_result create_results update_result retract_result restore_result import_file undo_import
        create_run add_run_examples add_run_evidence_file complete_run abandon_run
        create_study retract_study create_dispute retract_dispute
        create_suite update_suite create_snapshot list_matches
    """,
    "curator": """
        merge_benchmark merge_metrics update_method merge_method apply_matches dismiss_match create_merge undo_merge
        list_suggestions get_suggestion accept_suggestion reject_suggestion
    """,
    "admin": "list_tokens create_token expire_token revoke_token",
}
LEAST = {operation: role for role, operations in ROLES.items() for operation in operations.split()}
RESULT = "69ba482547f34ce924a3749e"
SUGGESTION = {"values": {"Score": 57.5}, "reason": "Mistyped."}
HTML = {"Accept": "text/html"}


def _demo(folder, **settings):
    """On SQLite alone, since the walks are long and the database has no part in who gets in."""
    with opened(f"sqlite:///{folder}/likewise.db", failed_sign_in_rate="10000/minute", **settings) as api:
        api.headers.update(api.signed("curator"))
        yield api.load_demo()


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    yield from _demo(tmp_path_factory.mktemp("public"))


@pytest.fixture(scope="module")
def private(tmp_path_factory):
    yield from _demo(tmp_path_factory.mktemp("private"), private=True)


def address(template):
    """A real board or result where the route takes one."""
    template = template.replace("/results/{id}", f"/results/{RESULT}")
    return re.sub(r"{(\w+)(:\w+)?}", lambda part: REWARD if part[1] == "slug" else "other", template)


def operations(api):
    for path, methods in api.app.openapi()["paths"].items():
        for method, operation in methods.items():
            yield method.upper(), address(path), operation


def routes(api):
    """Every method and address that the app answers, in the OpenAPI document or not."""
    contexts = iter_route_contexts(api.app.routes)
    return sorted({(method, address(route.path)) for route in contexts for method in route.methods or ()})


def ended_tokens(api):
    """A revoked token and an expired one, both once an admin's."""
    admin = api.signed("admin")
    revoked, expired = (ok(api.post("/tokens", json={"name": "old", "role": "admin"}, headers=admin)) for _ in range(2))
    ok(api.post(f"/tokens/{revoked['id']}/revoke", headers=admin))
    ok(api.patch(f"/tokens/{expired['id']}", json={"expires_in_days": 0}, headers=admin))
    return revoked["token"], expired["token"]


def last_change(api):
    with api.registry.reading() as read:
        return changes.last_seq(read.connection)


def test_every_write_takes_a_token_except_a_suggestion(api):
    writes = {operation["operationId"] for method, _, operation in operations(api) if method != "GET"}
    # A check and a gate store nothing.
    assert writes - LEAST.keys() == {"suggest_correction", "check_table", "run_gate"}
    assert {operation["operationId"] for *_, operation in operations(api) if "security" in operation} == LEAST.keys()


def signed_in(api, token):
    with api.registry.writing(OPERATOR) as write:
        return sign_ins.start(write, token)


def test_every_guarded_route_admits_its_role_and_no_lesser(api):
    signed = {role: api.signed(role) for role in ORDER}
    strangers = [api.ANONYMOUS, *({"Authorization": f"Bearer {token}"} for token in (*ended_tokens(api), "lw_unknown"))]
    # A browser sends its cookie unasked, so that must not be enough to write.
    cookie = {"Cookie": f"{SESSION_COOKIE}={signed_in(api, new_token(api.registry, 'admin'))}"}
    for method, path, operation in operations(api):
        if not (least := LEAST.get(operation["operationId"])):
            continue
        before, rank = last_change(api), ORDER.index(least)
        for headers in strangers if method == "GET" else [*strangers, api.ANONYMOUS | cookie]:
            refused(api.request(method, path, json={}, headers=headers), 401)
        for role in ORDER[:rank]:
            refused(api.request(method, path, json={}, headers=signed[role]), 403, f"role '{least}'")
        assert last_change(api) == before
        for role in ORDER[rank:]:
            # A body that no route accepts, so that the answer turns on the role alone and not on who owns the record.
            answer = api.request(method, path, json=[], headers=signed[role])
            assert answer.status_code in (200, 404, 422), (method, path, role, answer.text)


def test_no_write_outside_the_document_takes_a_stranger_or_a_bare_cookie(api):
    documented = {(method, path) for method, path, _ in operations(api)}
    others = [(method, path) for method, path in routes(api) if method not in ("GET", "HEAD")]
    cookie = {"Cookie": f"{SESSION_COOKIE}={signed_in(api, new_token(api.registry, 'admin'))}"}
    before, not_refused = last_change(api), set()
    for method, path in set(others) - documented:
        for name, headers in (("stranger", {}), ("cookie", cookie)):
            api.cookies.clear()
            answer = api.request(method, path, data={"a": "b"}, headers=api.ANONYMOUS | headers, follow_redirects=False)
            if answer.status_code not in (401, 403):
                not_refused.add((path, name))
    # A check, and the tools at /mcp, only read.
    assert not_refused == {
        ("/check", "stranger"),
        ("/mcp", "stranger"),
        ("/mcp", "cookie"),
        ("/sign-out", "stranger"),
        ("/suggest/other", "stranger"),
    }
    assert last_change(api) == before


def test_writes_without_a_token_can_be_turned_off(api_with):
    api = api_with(anonymous_write_rate="0/hour")
    refused(api.post("/results/any/suggestions", json=SUGGESTION, headers=api.ANONYMOUS), 429)


def test_writes_without_a_token_are_limited_and_signed_ones_are_not(api_with):
    api = api_with(anonymous_write_rate="2/day").load_demo()

    def suggest(headers):
        return api.post(f"/results/{RESULT}/suggestions", json=SUGGESTION, headers=headers)

    assert [suggest(api.ANONYMOUS).status_code for _ in range(2)] == [201, 201]
    refused(limited := suggest(api.ANONYMOUS), 429, "LIKEWISE_ANONYMOUS_WRITE_RATE")
    assert int(limited.headers["retry-after"]) > 0
    for token in ended_tokens(api):
        refused(suggest({"Authorization": f"Bearer {token}"}), 401)
    ok(suggest(api.signed("reader")), 201)


def test_a_private_registry_shows_nothing_without_a_token(private):
    reader, (revoked, _) = private.signed("reader"), ended_tokens(private)
    everything = routes(private)
    assert {(method, path) for method, path, _ in operations(private)} < set(everything)
    assert {("POST", "/mcp"), ("GET", "/changes.atom"), ("GET", "/internal/metrics")} < set(everything)
    open_to_all = set()
    for method, path in everything:
        # A reader goes first, so that whatever can be cached is.
        if method == "GET":
            for accept in ({}, HTML):
                answer = private.get(path, headers=reader | accept, follow_redirects=False)
                assert answer.status_code < 500, path
                assert answer.status_code != 401 or path.startswith("/curate"), path
        for headers in (private.ANONYMOUS, private.ANONYMOUS | HTML, {"Authorization": f"Bearer {revoked}"}):
            answer = private.request(method, path, headers=headers, follow_redirects=False)
            assert "Qwen" not in answer.text, (method, path)
            if answer.status_code != 401:
                open_to_all.add(path)
    assert open_to_all == {"/health", "/health/live", "/sign-in", "/sign-out"}


def test_no_other_spelling_of_an_address_opens_a_private_registry(private):
    board = f"/sota/{REWARD}"
    etag = private.get(board).headers["etag"]
    for path in (
        f"{board}.json",
        f"{board}.html",
        f"{board}/",
        f"/health/%2E%2E{board}",
        f"/static/docs/%2E%2E{board}",
    ):
        answer = private.get(path, headers=private.ANONYMOUS | {"If-None-Match": etag}, follow_redirects=False)
        assert answer.status_code in (401, 404), path


def test_a_reader_reads_a_private_registry_and_no_shared_cache_keeps_the_answers(private):
    secret = new_token(private.registry, "reader")
    for headers in (
        {"Authorization": f"Bearer {secret}"},
        private.ANONYMOUS | {"Cookie": f"{SESSION_COOKIE}={signed_in(private, secret)}"},
    ):
        for path in (f"/sota/{REWARD}", f"/sota/{REWARD}.csv", "/results", "/changes.atom", "/llms.txt"):
            answer = private.get(path, headers=headers)
            assert (answer.status_code, answer.headers["cache-control"]) == (200, "private, no-cache"), path
