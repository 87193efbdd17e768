"""Tokens, for admins."""

from typing import Annotated

from fastapi import Query

from app.api.dependencies import Admin, Db
from app.api.routing import api_router
from app.schemas.base import Paging
from app.schemas.operations.tokens import IssuedToken, Token, TokenIn, TokenList, TokenPatch
from app.services.operations import tokens

router = api_router("tokens")


@router.get("/tokens")
async def list_tokens(_: Admin, db: Db, paging: Annotated[Paging, Query()]) -> TokenList:
    """Every token, without its secret."""
    return await db.read(tokens.list_tokens, paging)


@router.post("/tokens", status_code=201)
async def create_token(write: Admin, body: TokenIn) -> IssuedToken:
    """Makes a token. Its secret is in this answer and nowhere else."""
    return await write(tokens.create_token, body)


@router.patch("/tokens/{id}")
async def expire_token(write: Admin, id: str, patch: TokenPatch) -> Token:
    """Sets when a token expires."""
    return await write(tokens.expire_token, id, patch)


@router.post("/tokens/{id}/revoke")
async def revoke_token(write: Admin, id: str) -> Token:
    """Ends a token for good. What it wrote stays."""
    return await write(tokens.revoke_token, id)
