"""Where a number would stand."""

from typing import Annotated, Any

from fastapi import Query, Response
from pydantic import Field

from app.api.dependencies import Db
from app.domain.errors import Invalid
from app.schemas.analysis.placing import PlaceQuery
from app.schemas.fields import LARGEST
from app.services import benchmarks
from app.services.analysis import placing
from app.services.boards import grouping, page_choices
from app.services.registry import Read
from app.web.forms import prefixed
from app.web.rendering import Render, status_of
from app.web.routing import SHARED, page_router

router = page_router()


class OpenPlace(PlaceQuery):
    value: float | None = Field(default=None, allow_inf_nan=False, ge=-LARGEST, le=LARGEST)  # type: ignore[assignment]


@router.get("/sota/{slug}/place/asked")
async def place_asked(page: Render, slug: str) -> Response:
    """The form has a field for each setting, where the address has `setting=Key:Value`."""
    here = page.here
    settings = [f"{key}:{value}" for key, value in prefixed(page.request.query_params, "setting").items()]
    kept = here.only(PlaceQuery.model_fields).query
    return page.redirect(f"/sota/{slug}/place", **{**kept, "setting": [*settings, *here.values("setting")]})


@router.get("/sota/{slug}/place", **SHARED)
async def place(page: Render, db: Db, slug: str, query: Annotated[OpenPlace, Query()]) -> Response:
    def gather(read: Read) -> dict[str, Any]:
        benchmark = benchmarks.get(read, slug)
        board, rules = grouping.load(read, benchmark), benchmark.rules
        given = [pair.partition(":") for pair in query.setting]
        choices, is_blank = page_choices.choices_of(board), not given and query.value is None
        splitting = set(map(board.label, board.default.keys))
        context = {
            "benchmark": benchmark,
            "metric": benchmark.metric(query.metric),
            "choices": choices,
            "settings": {
                key: choices.usual.get(key, "") if is_blank else "" for key in choices.settings if key in splitting
            }
            | {board.labels.get(rules.key(key), key): value for key, _, value in given},
            "found": None,
        }
        try:
            return context | {"found": None if page.here.value("value") == "" else placing.place(read, slug, query)}
        except Invalid as error:
            return context | {"error": error, "status": status_of(error)}

    async with db.board_turn(slug):
        return await page("analysis/place.html", **await db.read(gather))
