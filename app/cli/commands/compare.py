"""`likewise compare`."""

from collections.abc import Callable, Iterator
from typing import Annotated, Any

import typer

from app.cli.flags import Json, from_flags, with_flags
from app.cli.local import local_registry
from app.cli.remote import Server, ask, slug_on
from app.cli.terminal import note, say
from app.domain.analysis.separation import LEVEL, SIGN_TEST, TEST_NAMES
from app.domain.errors import Invalid, LikewiseError
from app.domain.names import spell
from app.domain.phrases import settings_text
from app.exporters.wording import group_title
from app.schemas.analysis.compare import CompareQuery, Comparison
from app.schemas.analysis.contests import HeadToHead, HeadToHeadQuery, Variant
from app.schemas.boards.board import Board, BoardQuery, Selection

_UNUSED = ("method", "method_contains", "view", "ignore", "group_by", "by_source")


@with_flags(Selection, without=_UNUSED)
def command(
    a: Annotated[str, typer.Argument(help="A method's name, or without --benchmark a result's id.")],
    b: Annotated[str, typer.Argument(help="The same, for the other side.")],
    benchmark: Annotated[str | None, typer.Option(help="The benchmark's name or slug.")] = None,
    a_variant: Annotated[str | None, typer.Option(metavar="ID", help="Which variant of A, if it has several.")] = None,
    b_variant: Annotated[str | None, typer.Option(metavar="ID", help="Which variant of B.")] = None,
    json: Json = False,
    server: Server = None,
    **flags: Any,
) -> None:
    """Compare two methods, and say whether their difference is more than noise."""
    if benchmark:
        query = from_flags(HeadToHeadQuery, a=a, b=b, a_variant=a_variant, b_variant=b_variant, **flags)
        answer = _on_server(server, benchmark, query) if server else _locally(benchmark, query)
    elif a_variant or b_variant or any(value for name, value in flags.items() if name != "metric"):
        raise Invalid.at("--benchmark", message="is needed to choose among a method's results")
    else:
        answer = _by_ids(server, from_flags(CompareQuery, a=a, b=b, metric=flags.get("metric")))
    if json:
        print(answer.model_dump_json())
    else:
        for line in _lines(answer):
            say(line)


def _by_ids(server: str | None, query: CompareQuery) -> Comparison:
    try:
        if server:
            return ask(server, "GET", "/compare", Comparison, params=query.model_dump(exclude_none=True))
        from app.services.analysis.compare import compare

        with local_registry() as registry, registry.reading() as read:
            return compare(read, query)
    except LikewiseError as error:
        if error.code == "unknown_result":
            raise Invalid("These are not two results' ids. To compare methods by name, give --benchmark.") from None
        raise


def _on_server(server: str, benchmark: str, query: HeadToHeadQuery) -> Comparison:
    path = f"/sota/{slug_on(server, 'benchmark', benchmark)}"
    contest = ask(server, "GET", f"{path}/head-to-head", HeadToHead, params=query.parameters())
    chosen = _chosen(contest, query, lambda board: ask(server, "GET", path, Board, params=board.parameters()))
    return _by_ids(server, chosen)


def _locally(benchmark: str, query: HeadToHeadQuery) -> Comparison:
    from app.services import benchmarks
    from app.services.analysis.compare import compare
    from app.services.analysis.head_to_head import head_to_head
    from app.services.boards.board_reading import get_board

    with local_registry() as registry, registry.reading() as read:
        slug = benchmarks.named(read, benchmark).slug
        return compare(
            read, _chosen(head_to_head(read, slug, query), query, lambda board: get_board(read, slug, board))
        )


def _chosen(contest: HeadToHead, query: HeadToHeadQuery, board_of: Callable[[BoardQuery], Board]) -> CompareQuery:
    """The two results on which head to head judges the methods, or one of each where they share no group."""
    for flag, variants, picked in (("a", contest.a_variants, contest.a), ("b", contest.b_variants, contest.b)):
        if variants and picked is None:
            choices = "".join(f"\n  --{flag}-variant {one.variant}  {_settings(one)}" for one in variants)
            raise Invalid(
                f"'{variants[0].method}' has several variants. Narrow them with --where, or pick one:{choices}"
            )
    if contest.a is None or contest.b is None:
        raise Invalid(contest.explanation)
    if not contest.pairs:
        a, b = (_first_result(side, query, contest.metric.name, board_of) for side in (contest.a, contest.b))
        return CompareQuery(a=a, b=b, metric=contest.metric.name)
    pair, *others = contest.pairs
    if others:
        note(f"They meet in {contest.page.total:,} groups. This is the largest: {group_title(pair)}. The others:")
        for other in others:
            note(f"  --group {other.id}  {group_title(other)}")
    if len(pair.a_results) > 1 or len(pair.b_results) > 1:
        note(f"This compares one repeat of each. By the medians of all their repeats: {pair.explanation}")
    elif pair.a_passed_over or pair.b_passed_over:
        note(pair.explanation)
    return CompareQuery(a=pair.a_results[0], b=pair.b_results[0], metric=contest.metric.name)


def _first_result(side: Variant, query: HeadToHeadQuery, metric: str, board_of: Callable[[BoardQuery], Board]) -> str:
    selection = query.model_dump(include=set(Selection.model_fields)) | {"method": side.method_slug, "metric": metric}
    board = board_of(BoardQuery(**selection, page_size=1000))
    rows = [row for group in board.groups for row in group.results]
    wanted = set(side.settings.values())
    return max(rows, key=lambda row: len(wanted & set(row.config.values()))).id


def _settings(variant: Variant) -> str:
    return settings_text(variant.settings) or "no method settings"


def _lines(answer: Comparison) -> Iterator[str]:
    name = answer.metric.name if answer.metric else ""
    width = max(len(result.method) for result in (answer.a, answer.b))
    for result in (answer.a, answer.b):
        value = f"{result.values[name]:.6g}" if name in result.values else "-"
        yield f"{result.method:<{width}}  {value}  (result {result.id})"
    for one in answer.differences:
        sides = (spell(value) or "not recorded" for value in (one.a, one.b))
        yield f"  {one.key} ({one.role}): {' against '.join(sides)}"
    yield ""
    yield answer.explanation
    if answer.runs and answer.runs.exact_p is not None:
        yield _verdict(SIGN_TEST, answer.runs.exact_p < LEVEL, answer.runs.exact_p)
    if test := answer.separation:
        interval = (
            "" if test.low is None else f" The 95% interval of the difference: {test.low:.4g} to {test.high:.4g}."
        )
        yield _verdict(test.test, test.separated, test.p_value) + interval
    yield from (caveat.message for caveat in answer.caveats)


def _verdict(test: str, separated: bool, p_value: float | None) -> str:
    p = "" if p_value is None else f" (p = {p_value:.4g})"
    return f"By the {TEST_NAMES[test]} they are {'' if separated else 'not '}separated{p}."
