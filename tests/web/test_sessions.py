"""Signing in, forged forms, and a private registry."""

import io
from datetime import timedelta

import pytest

from app.api.authentication import SESSION_COOKIE
from app.domain.access import OPERATOR
from app.services.operations import dumps, sign_ins
from app.services.operations.tokens import hashed
from tests.client import new_token, ok, refused
from tests.web.reading import BROWSER, Page, sign_in, visit

CURATORS_FORMS = ("/curate/boards/bench", "/curate/upload", "/curate/corrections/x/accepted")


def post(api, address, status, **fields):
    return Page(api, api.post(address, data=fields, headers=BROWSER), status)


def test_the_cookie_is_hidden_from_scripts_and_the_token_from_pages(api):
    token = new_token(api.registry)
    page = visit(api, "/curate/upload", 401).submit("Sign in", {"token": token})
    assert page.address == "/curate/upload"
    assert {"HttpOnly", "SameSite=lax"} <= set(page.response.history[0].headers["set-cookie"].split("; "))
    assert token not in page.response.text
    assert "private" in page.response.headers["cache-control"]
    page.submit("Sign out")
    visit(api, "/curate/upload", 401)


def test_the_cookie_is_secure_over_https(api):
    response = api.post("https://testserver/sign-in", data={"token": new_token(api.registry)}, follow_redirects=False)
    assert "Secure" in response.headers["set-cookie"]


def test_a_wrong_token_is_named_and_sets_nothing(api):
    assert "not known here" in visit(api, "/sign-in").submit("Sign in", {"token": "lw_wrong"}, status=401).text
    assert not api.cookies


@pytest.mark.parametrize("elsewhere", ["//example.org", "/\\example.org", "https://example.org", "/\t/example.org"])
def test_signing_in_never_leads_to_another_site(api, elsewhere):
    response = api.post("/sign-in", data={"token": new_token(api.registry), "next": elsewhere}, follow_redirects=False)
    assert response.headers["location"] == "/"


def test_a_revoked_token_ends_its_session(api):
    sign_in(api, "admin")
    admin = api.signed("admin", "other")
    (token,) = [one for one in ok(api.get("/tokens", headers=admin))["items"] if one["name"] == "admin"]
    ok(api.post(f"/tokens/{token['id']}/revoke", headers=admin))
    assert "Sign out" not in visit(api, "/").text
    assert not api.cookies


def is_signed_in(api, cookie):
    api.cookies.clear()
    return "Sign out" in api.get("/", headers=BROWSER | {"Cookie": f"{SESSION_COOKIE}={cookie}"}).text


def test_a_copy_of_the_cookie_is_worthless_after_signing_out(api):
    token = new_token(api.registry)
    page = visit(api, "/sign-in").submit("Sign in", {"token": token})
    cookie = api.cookies[SESSION_COOKIE]
    assert token not in cookie
    assert api.get("/suggestions", headers={"Authorization": f"Bearer {cookie}"}).status_code == 401
    assert is_signed_in(api, cookie)
    page.submit("Sign out", headers={"Cookie": f"{SESSION_COOKIE}={cookie}"})
    assert not is_signed_in(api, cookie)
    assert not is_signed_in(api, token)


def test_signing_in_again_ends_the_earlier_sign_in(api):
    sign_in(api)
    first = api.cookies[SESSION_COOKIE]
    sign_in(api)
    assert is_signed_in(api, api.cookies[SESSION_COOKIE])
    assert not is_signed_in(api, first)


def test_a_sign_in_runs_out_on_the_server(api, monkeypatch):
    monkeypatch.setattr(sign_ins, "LIFETIME", timedelta(0))
    with api.registry.writing(OPERATOR) as write:
        cookie = sign_ins.start(write, api.headers["Authorization"].removeprefix("Bearer "))
    assert not is_signed_in(api, cookie)


def test_more_time_for_an_expired_token_does_not_bring_its_sign_in_back(api):
    sign_in(api, "contributor")
    cookie, admin = api.cookies[SESSION_COOKIE], api.signed("admin")
    (token,) = [one for one in ok(api.get("/tokens", headers=admin))["items"] if one["name"] == "contributor"]
    for days, signed_in in ((5, True), (1e-12, False), (5, False)):
        ok(api.patch(f"/tokens/{token['id']}", json={"expires_in_days": days}, headers=admin))
        assert is_signed_in(api, cookie) is signed_in


def test_a_dump_holds_no_sign_in(api):
    sign_in(api)
    dumps.dump(api.registry, file := io.BytesIO())
    assert hashed(api.cookies[SESSION_COOKIE]).encode() not in file.getvalue()


def test_a_form_needs_the_csrf_token_of_its_own_session(api):
    api.benchmark()
    api.result(config={"size": 1})
    (other,) = {field["value"] for field in sign_in(api).all("input") if field["name"] == "csrf"}
    sign_in(api)
    for address in (*CURATORS_FORMS, "/sign-out", "/suggest/x"):
        for csrf in ({}, {"csrf": other}, {"csrf": "é"}):
            assert (
                "not from this session" in post(api, address, 403, action="save", **csrf, **{"role:size": "note"}).text
            )
    assert ok(api.get("/benchmarks/bench"))["roles"] == {}


@pytest.mark.parametrize(
    "headers", [{"Sec-Fetch-Site": "cross-site"}, {"Origin": "https://example.org"}, {"Origin": "null"}]
)
def test_a_form_from_another_site_is_refused_before_any_session(api, headers):
    form, token = visit(api, "/sign-in"), {"token": new_token(api.registry)}
    assert "another site" in form.submit("Sign in", token, headers=headers, status=403).text
    assert not api.cookies
    assert "Sign out" in form.submit("Sign in", token, headers={"Origin": "http://testserver"}).text


def test_the_cookie_never_writes_through_the_api(api):
    sign_in(api)
    refused(api.post("/papers", json={"id": "p"}, headers=api.ANONYMOUS), 401)


def test_curation_takes_the_role(api):
    api.benchmark()
    for address in CURATORS_FORMS:
        post(api, address, 401)
    sign_in(api, "reader")
    for address in CURATORS_FORMS:
        assert "has the role 'reader'" in post(api, address, 403).text
    sign_in(api, "contributor")
    visit(api, "/curate/corrections", 403)
    visit(api, "/curate/boards/bench", 403)


def test_a_signed_in_board_is_never_served_to_others(api):
    api.benchmark()
    assert "Sign out" not in api.get("/sota/bench.html").text
    sign_in(api)
    assert "Sign out" in visit(api, "/sota/bench").text
    api.cookies.clear()
    assert "csrf" not in visit(api, "/sota/bench").response.text


def test_a_private_registry_shows_nothing_until_signed_in_and_then_takes_forms(api_with):
    api = api_with(private=True)
    api.benchmark(description="A secret.")
    id = api.result(config={"size": 1})
    for address in ("/", "/sota/bench.svg", f"/results/{id}", f"/suggest/{id}", "/search?q=bench", "/sota/bench"):
        page = visit(api, address, 401)
        assert "A secret." not in page.text
    post(api, f"/suggest/{id}", 401, reason="Wrong.")
    assert api.get(page.all("link")[0]["href"], headers=BROWSER).status_code == 200

    board = page.submit("Sign in", {"token": new_token(api.registry)})
    assert "A secret." in board.text
    board.follow("Roles and directions").submit("Save", {"role:size": "note"})
    assert ok(api.get("/benchmarks/bench"))["roles"] == {"size": "note"}
    assert "Thank you" in visit(api, f"/results/{id}").submit("Send", {"reason": "Wrong."}).text


def test_one_readers_stale_cookie_does_not_reach_others_through_a_cached_chart(api):
    api.benchmark()
    api.get("/sota/bench.svg", headers={"Cookie": "likewise_session=lw_stale"})
    assert "set-cookie" not in api.get("/sota/bench.svg").headers
