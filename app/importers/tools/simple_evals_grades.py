"""The grades in a simple-evals `_allresults.json`. Of its prompts, answers and criteria, only hashes are kept."""

import hashlib
from collections import Counter
from collections.abc import Generator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from pydantic import StrictBool, ValidationError

from app.domain.errors import Invalid
from app.domain.names import digest
from app.domain.runs.scores import Scored, estimate
from app.domain.terms import Direction, Unit
from app.importers.findings import Finding, Measure, Reading
from app.importers.tools.shapes import Shape, validated
from app.importers.tools.values import Values, number_of
from app.schemas.base import Notice, faults_of
from app.schemas.runs.grades import ExampleIn
from app.schemas.runs.run import MOST_REPEATS

_PLACE = "example_level_metadata"


class _Item(Shape):
    criterion: str
    points: float
    criteria_met: StrictBool
    tags: list[str] = []


class _Message(Shape):
    content: str | None = None


class _Response(Shape):
    prompt_id: str
    rubric_items: list[_Item]
    completion: list[_Message] = []
    example_tags: list[str] = []


def grades_in(metadata: Any) -> list[ExampleIn]:
    """Empty for an evaluation without rubrics. A prompt's repeats are numbered in the order of the file."""
    entries = metadata.get(_PLACE) if isinstance(metadata, dict) else None
    if not isinstance(entries, list) or not any(isinstance(e, dict) and "rubric_items" in e for e in entries):
        return []
    repeats: Counter[str] = Counter()
    grades = []
    for index, entry in enumerate(entries):
        try:
            response = validated(_Response, entry)
            repeats[response.prompt_id] += 1
            grades.append(_graded(response, repeats[response.prompt_id]))
        except ValidationError as error:
            raise Invalid.of(faults_of(error.errors(), (_PLACE, index))) from None
    ordered = repeats.most_common()
    (most, times), (least, fewest) = ordered[0], ordered[-1]
    if times != fewest:
        message = f"the run is not complete: '{most}' was graded {times} times and '{least}' {fewest}"
        raise Invalid.at(_PLACE, message=message, code="run_incomplete")
    if times > MOST_REPEATS:
        raise Invalid.at(_PLACE, message=f"{times:,} repeats is past the limit of {MOST_REPEATS:,}")
    return grades


def _graded(response: _Response, repeat: int) -> ExampleIn:
    seen: Counter[str] = Counter()
    criteria = []
    for item in response.rubric_items:
        # By its wording and not its place, so that another grading of the same rubric names it alike.
        id = digest(ascii(item.criterion), 12)
        seen[id] += 1
        id += f"-{seen[id]}" if seen[id] > 1 else ""
        criteria.append({"id": id, "points": item.points, "met": item.criteria_met, "tags": item.tags})
    fields = {"example_id": response.prompt_id, "repeat": repeat, "criteria": criteria, "tags": response.example_tags}
    if response.completion and (text := response.completion[-1].content) is not None:
        sha256 = hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
        fields |= {"response_chars": len(text), "response_sha256": sha256}
    return ExampleIn.model_validate(fields)


def rescored(
    finding: Finding, grades: Sequence[ExampleIn], figures: Mapping[str, Any], metric: str
) -> Generator[Reading, None, Finding]:
    """The finding as a run. Yields an account of the file's own figures, which the run's take the place of."""
    score = estimate([Scored(grade.example_id, grade.repeat, grade.value or 0.0) for grade in grades])
    stated = number_of(figures["score"])
    if stated is not None and abs(stated - score.value) > 1e-9:
        message = f"The file gives the score {stated}, and its grades give {score.value}, which is stored."
        yield Notice(code="score_differs", message=message)
    values, worked_out = Values("metrics"), {"score", "overall_score"}.union(*(grade.by_tag for grade in grades))
    for key in figures:
        if key not in worked_out and key.rpartition(":")[0] not in figures:
            values.skip(key, "It does not follow from the grades in the file. The summary file stores it as reported.")
    yield from values.skipped
    measure = Measure(metric, score.value, Unit.FRACTION, Direction.HIGHER)
    return replace(finding, where=_PLACE, measures=[measure], examples=score.examples, grades=grades)
