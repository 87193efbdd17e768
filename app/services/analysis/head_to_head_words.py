"""A head to head, in sentences."""

from collections.abc import Iterator

from app.domain.analysis.separation import TEST_NAMES
from app.domain.errors import listing
from app.domain.figures import figure as written
from app.domain.phrases import counted
from app.schemas.analysis.compare import Separation
from app.schemas.analysis.contests import HeadToHead, HeadToHeadQuery, Pair, PassedOverFigure


def explained(answer: HeadToHead, query: HeadToHeadQuery) -> HeadToHead:
    """The answer with its explanation, and each pair with its own."""
    if answer.a is None or answer.b is None:
        return answer.replace(explanation=" ".join(_unsettled(answer, query)))
    names = (answer.a.method, answer.b.method)
    if answer.a.method_slug == answer.b.method_slug:
        names = ("The first", "The second")
    sign = answer.metric.direction.sign
    pairs = [pair.replace(explanation=" ".join(_about_pair(pair, names, sign))) for pair in answer.pairs]
    sentences = [headline(answer)]
    if answer.page.total == len(pairs) == 1:
        sentences.append(pairs[0].explanation)
    elif answer.disputed:
        sentences.append(f"In {answer.disputed:,} of them, another source disagrees on the winner.")
    return answer.replace(pairs=pairs, explanation=" ".join(sentences))


def _unsettled(answer: HeadToHead, query: HeadToHeadQuery) -> Iterator[str]:
    sides = (("a", query.a, answer.a, answer.a_variants), ("b", query.b, answer.b, answer.b_variants))
    for side, name, picked, variants in sides:
        if not variants:
            yield f"No result of '{name}' passes the filters with a value of '{answer.metric.name}'."
        elif picked is None:
            yield f"'{name}' covers {len(variants):,} variants. Pick one with {side}_variant."


def headline(answer: HeadToHead) -> str:
    """The outcome in one sentence. It is empty until both contestants are settled."""
    if answer.a is None or answer.b is None:
        return ""
    a, b, total = answer.a.method, answer.b.method, answer.page.total
    if not total:
        return f"No group holds both {a} and {b}. Their nearest results differ in {listing(answer.in_the_way)}."
    met = counted(total, "shared group")
    if not answer.metric.direction.sign:
        return f"{a} and {b} meet in {met}, but '{answer.metric.name}' has no better direction, so nobody wins."
    return f"Against {b}, {a} wins {answer.wins:,}, loses {answer.losses:,} and ties {answer.ties:,} of {met}."


def _about_pair(pair: Pair, names: tuple[str, str], sign: int) -> Iterator[str]:
    where = f" at {pair.a_source}" if pair.same_source and pair.a_source else ""
    if not pair.delta:
        yield f"They are equal{where}."
    else:
        ahead = names[(sign or 1) * pair.delta < 0]
        yield f"{ahead} {'wins' if sign else 'is higher'} by {_short(abs(pair.delta))}{where}."
    if not pair.same_source:
        yield "No source reports both."
    if pair.separation:
        yield _about_test(pair.separation)
    others: dict[str, list[PassedOverFigure]] = {}
    for figure in (*pair.a_passed_over, *pair.b_passed_over):
        others.setdefault(figure.source or "An unknown source", []).append(figure)
    for source, figures in others.items():
        reported = " and ".join(f"{_short(figure.value)} for {figure.method}" for figure in figures)
        if any(figure.changes_winner for figure in figures):
            yield f"{source} disagrees: it reports {reported}, which would change the winner."
        else:
            yield f"{source} reports {reported}{', which would not change the winner' if sign else ''}."


def _about_test(test: Separation) -> str:
    p = "" if test.p_value is None else ", p < 0.001" if test.p_value < 0.001 else f", p = {test.p_value:.2g}"
    return f"The gap {'is more than' if test.separated else 'may be'} noise ({TEST_NAMES[test.test]}{p})."


def _short(value: float) -> str:
    """A run's mean has sixteen digits, which the pair's own fields keep."""
    return written(float(f"{value:.6g}"))
