"""The life of a token."""

import pytest
from typer.testing import CliRunner

from app.cli.main import build_cli
from tests.client import ok, refused


def issue(api, admin, **fields):
    token = ok(api.post("/tokens", json={"name": "script", "role": "contributor", **fields}, headers=admin), 201)
    return token, {"Authorization": f"Bearer {token['token']}"}


def write(api, headers):
    return api.post("/papers", json={"id": "paper"}, headers=headers)


def test_tokens_are_listed_without_their_secrets(api):
    token, _ = issue(api, admin := api.signed("admin"), expires_in_days=30)
    secret, listed = token.pop("token"), api.get("/tokens", headers=admin)
    assert ok(listed)["items"][-1] == token
    assert secret not in listed.text
    assert token["expires_at"] > token["created_at"]
    assert listed.headers["cache-control"].startswith("private")


def test_an_expired_token_can_be_renewed_and_a_revoked_one_cannot(api):
    token, signed = issue(api, admin := api.signed("admin"))
    path = f"/tokens/{token['id']}"
    ok(write(api, signed))
    ok(api.patch(path, json={"expires_in_days": 0}, headers=admin))
    refused(write(api, signed), 401, "has expired")
    ok(api.patch(path, json={"expires_in_days": None}, headers=admin))
    ok(write(api, signed))
    revoked = ok(api.post(f"{path}/revoke", headers=admin))
    assert ok(api.post(f"{path}/revoke", headers=admin)) == revoked
    ok(api.patch(path, json={"expires_in_days": 1}, headers=admin))
    refused(write(api, signed), 401, "was revoked")
    refused(api.post("/tokens/unknown/revoke", headers=admin), 404)


@pytest.mark.parametrize("header", [b"Bearer", b"Basic YTpi", b"Bearer \xff\xfe", b"Bearer " + b"a" * 5000], ids=len)
def test_a_malformed_header_is_a_401(api, header):
    refused(answer := write(api, {"Authorization": header}), 401)
    assert answer.headers["www-authenticate"] == "Bearer"


def test_the_command_line_manages_tokens(api):
    def token(*arguments):
        environment = {"LIKEWISE_DATABASE_URL": api.registry.config.database_url}
        done = CliRunner().invoke(build_cli("token"), ["token", *arguments], env=environment, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.stdout

    leaked, kept = (token("create", "nightly", "--role", "contributor").removesuffix("\n") for _ in range(2))
    token("revoke", leaked)
    refused(write(api, {"Authorization": f"Bearer {leaked}"}), 401, "was revoked")
    ok(write(api, {"Authorization": f"Bearer {kept}"}))
    states = [line.split()[2] for line in token("list").splitlines() if line.endswith("nightly")]
    assert states == ["revoked", "expires"]
    token("expire", "nightly")
    refused(write(api, {"Authorization": f"Bearer {kept}"}), 401, "has expired")
