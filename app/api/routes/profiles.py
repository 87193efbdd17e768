"""The profiles of methods and papers."""

from typing import Annotated

from fastapi import Query

from app.api.dependencies import Db
from app.api.routing import api_router
from app.schemas.catalog.profiles import PaperProfileQuery, Profile, ProfileQuery
from app.services.catalog import profiles

router = api_router("catalogue")


@router.get("/methods/{slug}/profile")
async def get_method_profile(db: Db, slug: str, query: Annotated[ProfileQuery, Query()]) -> Profile:
    """Each board that a method is on, once, with its value, unit, direction, and rank of how many."""
    return await db.read_costly(profiles.method_profile, slug, query)


@router.get("/papers/{id}/profile")
async def get_paper_profile(db: Db, id: str, query: Annotated[PaperProfileQuery, Query()]) -> Profile:
    """Each board that a paper reports on, once, with its values, unit, direction, and ranks of how many."""
    return await db.read_costly(profiles.paper_profile, id, query)
