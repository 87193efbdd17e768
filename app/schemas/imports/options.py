"""What a user says about a file that they import."""

import codecs
from typing import Annotated

from pydantic import AfterValidator

from app.schemas.fields import Id, Name, Text, Url
from app.schemas.imports.table_options import TableOptions
from app.schemas.pairs import DirectionChoice, RoleChoice, UnitChoice
from app.schemas.results.result import OnConflict


def _encoding(name: str) -> str:
    try:
        b"a".decode(name, "ignore")
    except LookupError:
        raise ValueError(f"'{name}' is not a text encoding; try utf-8, utf-16 or cp1252") from None
    return codecs.lookup(name).name


def _pair(text: str) -> str:
    if not text.partition("=")[0].strip() or "=" not in text:
        raise ValueError("must be written Key=Value")
    return text


def _renaming(text: str) -> str:
    old, _, new = (part.strip() for part in text.rpartition("="))
    if not old or not new:
        raise ValueError("must be written OLD=NEW")
    return text


class ImportOptions(TableOptions):
    """What a file does not say. The command line and `POST /imports` take the same options."""

    dry_run: bool = False
    """Report how the file reads and which groups would result, and store nothing."""
    format: Name | None = None
    """The file's format, where it should not be recognised from the content."""
    encoding: Annotated[Name, AfterValidator(_encoding)] = "utf-8"
    """The text encoding."""
    on_conflict: OnConflict = OnConflict.ERROR
    """With `update`, a result that has an id may change what is already recorded."""
    replace: Id | None = None
    """The id of an import that this file is a new version of, or `last` for your latest import of this file name."""
    benchmark: Name | None = None
    """The slug of the benchmark to import into, or the dataset name of one to make."""
    task: Name | None = None
    """The task of the benchmarks."""
    method: Name | None = None
    """The method that was evaluated."""
    rename: list[Annotated[Text, AfterValidator(_renaming)]] = []
    """OLD=NEW: read one method's name as another, in this import only."""
    metric: Name | None = None
    """The name of the metric, where the file gives none."""
    set: list[Annotated[Text, AfterValidator(_pair)]] = []
    """Key=Value: a setting for every result."""
    role: list[RoleChoice] = []
    """Key=ROLE: declare a setting's role."""
    unit: list[UnitChoice] = []
    """UNIT or Metric=UNIT: the unit of the file's values."""
    direction: list[DirectionChoice] = []
    """DIRECTION or Metric=DIRECTION: which way is better."""
    evaluator: Name | None = None
    """Who ran the evaluations."""
    paper: Id | None = None
    """The id of the paper that reports the results."""
    source_url: Url | None = None
    """Where the results were published."""
