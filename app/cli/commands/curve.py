"""`likewise curve`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from app.cli.documents import choose_format, write_document
from app.cli.flags import Json, from_flags, with_flags
from app.cli.local import local_registry, local_site
from app.cli.remote import Server, ask, slug_on
from app.cli.terminal import note, say
from app.domain.addresses import Site
from app.domain.figures import aligned
from app.domain.names import spell
from app.domain.phrases import settings_text
from app.exporters.curve_csv import curve_csv
from app.schemas.analysis.curves import Curve, CurveQuery

_FORMATS = ("svg", "csv", "json")
_PAGE_SIZE = 1000


@with_flags(CurveQuery, without=("page_size", "include", "distinct"))
def command(
    benchmark: Annotated[str, typer.Argument(help="The benchmark's name or slug.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write a .svg, .csv or .json file.")
    ] = None,
    format: Annotated[str | None, typer.Option(help="svg, csv or json. By default, as the file's name ends.")] = None,
    json: Json = False,
    server: Server = None,
    **flags: Any,
) -> None:
    """Show a score against a checkpoint, a size or any numeric setting."""
    format = choose_format(_FORMATS, format, output, json=json)
    query = from_flags(CurveQuery, **flags, page_size=_PAGE_SIZE)
    if server:
        path = f"/sota/{slug_on(server, 'benchmark', benchmark)}/curve"
        curve, site = ask(server, "GET", path, Curve, params=query.parameters()), Site(server.rstrip("/"))
    else:
        from app.services import benchmarks
        from app.services.analysis.curves import get_curve

        with local_registry() as registry, registry.reading() as read:
            curve, site = get_curve(read, benchmarks.named(read, benchmark).slug, query), local_site(registry)
    address = site.url(f"/sota/{curve.benchmark.slug}/curve", query.parameters(page_size=None))
    if format is None:
        _print(curve)
    else:
        write_document(_document(curve, format, address), output)
    if curve.page.pages > 1:
        note(f"These are {curve.page.loaded:,} of {curve.page.total:,} series. --page shows the others.")


def _document(curve: Curve, format: str, address: str) -> str:
    if format == "svg":
        from app.web.charts.curves import curve_file
        from app.web.rendering import render_file

        return render_file("charts/curve.svg", **curve_file(curve, address))
    return curve_csv(curve) if format == "csv" else f"{curve.model_dump_json()}\n"


def _print(curve: Curve) -> None:
    say(f"{curve.benchmark.title}: {curve.metric.name} against {curve.x}")
    group_id = None
    for series in curve.series:
        if group_id != (group_id := series.group_id):
            conditions = settings_text(series.conditions)
            say(f"\n{conditions or 'All results'} ({series.comparability})")
        say(f"  {series.method}" + "".join(f", {key}: {spell(value)}" for key, value in series.settings.items()))
        width = max(len(point.label) for point in series.points)
        for point, value in zip(series.points, aligned([point.value for point in series.points]), strict=True):
            say(f"    {point.label:>{width}}  {value}")
    say("")
    for caveat in curve.caveats:
        say(caveat.message)
