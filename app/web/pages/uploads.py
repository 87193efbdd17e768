"""Importing a file from a browser, after a look at how it reads."""

import base64
import io
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any, get_args, get_origin

from anyio.to_thread import run_sync
from fastapi import Response
from starlette.datastructures import UploadFile

from app.api.dependencies import Db
from app.domain.errors import Conflict, Invalid
from app.importers.formats import FORMATS
from app.schemas.imports.options import ImportOptions
from app.schemas.imports.table_options import TableOptions
from app.services.imports import importing
from app.services.imports.importing import Upload
from app.web.files import LONGEST_FIELD
from app.web.forms import FOR_CONTRIBUTORS, ContributorsForm, Posted, prefixed, validated
from app.web.rendering import Render
from app.web.routing import page_router

router = page_router()


@dataclass(frozen=True, slots=True)
class Option:
    """An import option as a form field."""

    name: str
    help: str
    choices: list[str]
    repeatable: bool


def _option(name: str) -> Option:
    field = ImportOptions.model_fields[name]
    kinds: tuple[Any, ...] = (field.annotation, *get_args(field.annotation))
    choices = [member.value for kind in kinds if isinstance(kind, type) and issubclass(kind, Enum) for member in kind]
    if name == "format":
        choices = [format.name for format in FORMATS]
    elif bool in kinds:
        choices = ["true", "false"]
    return Option(name, (field.description or "").replace("`", ""), choices, get_origin(field.annotation) is list)


_RARELY_NEEDED = {*TableOptions.model_fields, "format", "encoding", "on_conflict"}
_OPTIONS = {
    name: _option(name)
    for name in sorted(ImportOptions.model_fields, key=_RARELY_NEEDED.__contains__)
    if name != "dry_run"
}


@router.get("/curate/upload", dependencies=FOR_CONTRIBUTORS)
async def upload_form(page: Render) -> Response:
    return await page("upload.html", options=_OPTIONS, sent={}, held=None, report=None)


@router.post("/curate/upload")
async def upload_file(page: Render, db: Db, form: ContributorsForm) -> Response:
    fields = form.fields
    sent, dry_run = prefixed(fields, "option"), fields.get("action") != "import"
    context: dict[str, Any] = {"options": _OPTIONS, "sent": sent, "held": None}
    try:
        upload = _upload(form, {name: str(value) for name, value in form.data.items()})
        context["held"] = await run_sync(_held, upload, min(LONGEST_FIELD, db.config.max_upload_bytes))
        report = await form.write.dry(dry_run)(importing.import_file, upload, _options(sent, dry_run))
    except (Invalid, Conflict) as error:
        return await page.refusing("upload.html", error, report=None, **context)
    if not dry_run:
        context |= {"held": None, "sent": {}}
    return await page("upload.html", report=report, **context)


def _upload(form: Posted, fields: Mapping[str, str]) -> Upload:
    chosen = form.data.get("file")
    if isinstance(chosen, UploadFile) and chosen.filename:
        return Upload(chosen.filename, chosen.file)
    if "held" not in fields:
        raise Invalid.at(message="Choose a file")
    try:
        return Upload(fields.get("held_name", "file"), io.BytesIO(base64.b64decode(fields["held"], validate=True)))
    except ValueError:
        raise Invalid.at(message="The previewed file did not come back whole. Choose it again") from None


def _held(upload: Upload, room: int) -> tuple[str, str] | None:
    """A browser forgets the chosen file with the page. So the next form carries it, and no server has to."""
    most = room // 2
    content = upload.file.read(most + 1)
    upload.file.seek(0)
    return (upload.name, base64.b64encode(content).decode()) if 0 < len(content) <= most else None


def _options(sent: Mapping[str, str], dry_run: bool) -> ImportOptions:
    given = {
        name: [line.strip() for line in text.splitlines() if line.strip()]
        if name in _OPTIONS and _OPTIONS[name].repeatable
        else text
        for name, text in sent.items()
    }
    return validated(ImportOptions, given | {"dry_run": dry_run})
