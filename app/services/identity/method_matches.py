"""Finding the methods that are one."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from app.domain.identity.matching import Candidate, Confidence, Proposal, all_keys, connected, contested, propose
from app.domain.identity.method_names import MethodName, read_method
from app.domain.names import fold
from app.schemas.identity.merges import NameKind
from app.services.identity import marks, same_figures
from app.services.identity.findings import Findings
from app.services.registry import Read
from app.storage import results
from app.storage.identity import matches as store
from app.storage.names import StoredName

_PUBLISHERS, _HOSTS = "publishers", "hosts"
_SHORT_INSTRUCT = re.compile(r"inst\b")


class SpelledMethod(NamedTuple):
    stored: StoredName
    # Its name, then its aliases.
    readings: list[MethodName]


def load(read: Read, slugs: Collection[str] | None) -> dict[str, SpelledMethod]:
    rows = sorted(store.method_names(read.connection, slugs), key=lambda row: (bool(row.merged_into), row.slug))
    methods = {row.slug: SpelledMethod(row, []) for row in rows if not row.merged_into}
    for row in rows:
        methods[row.merged_into or row.slug].readings.append(read_method(row.name))
    return methods


def candidate_of(method: SpelledMethod) -> Candidate:
    """A method as far as its names show it."""
    readings = method.readings
    doubts = {_PUBLISHERS for reading in readings if not reading.publisher_certain}
    doubts |= {_HOSTS for reading in readings if reading.host}
    return Candidate(
        method.stored.slug,
        method.stored.name,
        frozenset(reading.key for reading in readings),
        frozenset(reading.likely_key for reading in readings),
        doubts=frozenset(doubts),
        presumed={_PUBLISHERS: frozenset([readings[0].maker])} if readings[0].maker else {},
    )


def add_traits(sheet: marks.MarkSheet, method: SpelledMethod) -> None:
    for reading in method.readings:
        for trait, value in reading.traits().items():
            # A curator's alias, such as an API's id, may hold other numbers and words than the name.
            if reading is method.readings[0] or trait not in ("versions", "tiers"):
                sheet.add(method.stored.slug, trait, value)


def find(read: Read, slugs: Collection[str] | None = None, *, possible: bool = True) -> Findings:
    """The matches among these methods, or all. Without `possible`, only the sure and likely ones are looked for."""
    methods = load(read, slugs)
    counts = results.count_by(read.connection, "method_slug", methods)
    plain = {slug: candidate_of(method) for slug, method in methods.items() if slug in counts}
    alike = same_figures.pairs(read) if possible else {}
    shortened = list(_shortened(methods, plain)) if possible else []
    involved = {c.id for bucket in connected(plain.values(), all_keys) if len(bucket) > 1 for c in bucket}
    involved |= {slug for pair in (*alike, *shortened) for slug in pair[:2]}
    sheet = _marks(read, methods, involved)
    proposals, joined = propose(
        replace(plain[slug], marks=sheet.of(slug), preference=_preference(methods[slug], counts[slug]))
        for slug in sorted(involved)
    )
    found = Findings()
    for proposal in proposals:
        if possible or proposal.confidence is not Confidence.POSSIBLE:
            named = [methods[member.id] for member in proposal.members]
            total = sum(counts[member.id] for member in proposal.members)
            found.add(NameKind.METHOD, proposal, _reasons(proposal.confidence, named), total)

    heads = _heads(proposals, joined)
    links: defaultdict[frozenset[str], list[tuple[Candidate, Candidate, str]]] = defaultdict(list)
    tuned = _with_tuned_results(read, {short for _, short, what in shortened if what == "Base"})
    for full, short, what in shortened:
        reason = f"One name has {what} and the other has not."
        if what == "Base" and short in tuned:
            reason += f" But some results of '{methods[short].stored.name}' are marked as a chat or instruct model's."
        links[frozenset((heads[full].id, heads[short].id))].append((heads[full], heads[short], reason))
    for (one, other), boards in alike.items():
        if methods[one].readings[0].variant == methods[other].readings[0].variant:
            first, second = sorted((heads[one], heads[other]), key=lambda head: (head.preference, head.id))
            links[frozenset((first.id, second.id))].append(
                (first, second, f"They have the same figures on {boards} boards.")
            )
    proposed = {frozenset(member.id for member in proposal.members) for proposal in proposals}
    for pair, said in links.items():
        members = said[0][:2]
        if len(pair) == 2 and pair not in proposed and not contested(members):
            reasons = [reason for *_, reason in said]
            found.add(NameKind.METHOD, Proposal(Confidence.POSSIBLE, members), reasons, sum(counts[id] for id in pair))
    return found


def _shortened(methods: Mapping[str, SpelledMethod], plain: Mapping[str, Candidate]) -> Iterator[tuple[str, str, str]]:
    """Each method beside one whose name is its own without a date, a size or `Base`, and which of those it is."""
    by_key: defaultdict[str, dict[str | None, str]] = defaultdict(dict)
    # Aliases do not count: once `V3` is merged into `V3-Base`, it no longer stands for `V3-0324`.
    for slug in plain:
        own = methods[slug].readings[0]
        by_key[own.likely_key].setdefault(own.publisher, slug)
    for slug in plain:
        own = methods[slug].readings[0]
        for key, what in own.shortened():
            # One short name is enough, since its other spellings match it in turn.
            if by_publisher := by_key.get(key):
                short = by_publisher.get(own.publisher) or by_publisher.get(None) or next(iter(by_publisher.values()))
                yield slug, short, what


def _with_tuned_results(read: Read, slugs: Collection[str]) -> set[str]:
    """Those of these methods that have results of a tuned model. A report may give it the base model's name."""
    entries = (row.entry for row in store.reported(read.connection, "method_slug", slugs))
    return {entry.method_slug for entry in entries if entry.config.get("model variant") in ("chat", "instruct")}


def _marks(read: Read, methods: Mapping[str, SpelledMethod], slugs: Collection[str]) -> marks.MarkSheet:
    sheet = marks.MarkSheet()
    for slug in slugs:
        add_traits(sheet, methods[slug])
    for figure in marks.figures(read, "method_slug", slugs):
        if figure.place:
            mark = (marks.TABLE, figure.place, figure.benchmark, figure.metric.name)
            sheet.add(figure.entry.method_slug, mark, figure.value)
    add_dismissals(read, sheet)
    return sheet


def add_dismissals(read: Read, sheet: marks.MarkSheet) -> None:
    dismissed = marks.dismissed(read, NameKind.METHOD)
    rows = store.method_names(read.connection, {slug for match in dismissed for slug in match.slugs})
    present = {row.slug: row.merged_into or row.slug for row in rows}
    for match in dismissed:
        sheet.add_dismissal(match, {present[slug] for slug in match.slugs})


def _preference(method: SpelledMethod, results: int) -> tuple[object, ...]:
    """A curator's choice stays, or else the name that reads best."""
    name, reading = method.stored.name, method.readings[0]
    abbreviated = bool(_SHORT_INSTRUCT.search(fold(name)))
    prefixes = bool(reading.publisher) + bool(reading.host)
    awkward = (prefixes, abbreviated, "(" in name, name.islower(), reading.year is None)
    return not method.stored.curated, *awkward, -name.count(" "), -results


def _heads(proposals: Iterable[Proposal], joined: Iterable[Candidate]) -> dict[str, Candidate]:
    """For each method, the one that it is after the sure and likely matches."""
    heads = {candidate.id: candidate for candidate in joined}
    for confidence in (Confidence.LIKELY, Confidence.SURE):
        for proposal in proposals:
            if proposal.confidence is confidence:
                heads |= dict.fromkeys((member.id for member in proposal.members), heads[proposal.members[0].id])
    return heads


def _reasons(confidence: Confidence, methods: Sequence[SpelledMethod]) -> Iterator[str]:
    kept, spelling = methods[0], []
    for other in methods[1:]:
        one, two = kept.readings[0], other.readings[0]
        if confidence is Confidence.POSSIBLE:
            yield "The names are alike, but so is a third that is known to be another method. It could be either."
        elif one.key != two.key:
            if confidence is Confidence.SURE:
                yield "One name is another spelling of the other's alias."
            else:
                yield "The names differ in the order of their words, or in how a version or a suffix is written."
        elif (one.publisher, one.host) != (two.publisher, two.host) and confidence is Confidence.LIKELY:
            yield "The names differ in a prefix that may be a publisher's, a host's or that of an altered copy."
        else:
            spelling += _spelling_differences(kept, other)
    if spelling:
        yield f"The names differ only in {', and in '.join(dict.fromkeys(spelling))}."


def _spelling_differences(kept: SpelledMethod, other: SpelledMethod) -> list[str]:
    one, two = kept.readings[0], other.readings[0]
    names = fold(kept.stored.name), fold(other.stored.name)
    differences = {
        "a publisher's prefix": one.publisher != two.publisher or ("/" in names[0]) != ("/" in names[1]),
        "'Inst.' for Instruct": ("instruct" in names[0]) != ("instruct" in names[1]),
        "how one date is written": bool(one.date) and len({"".join(filter(str.isdigit, name)) for name in names}) > 1,
    }
    found = [difference for difference, present in differences.items() if present]
    spacing = "spacing and brackets" if any("(" in name or "[" in name for name in names) else "spacing"
    return found or [spacing]
