"""Matches as they are found, with the candidates that they join."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from app.domain.errors import Conflict
from app.domain.identity.matching import Candidate, Proposal
from app.domain.names import digest
from app.schemas.identity.matches import BlockedMatch, Match
from app.schemas.identity.merges import NameKind
from app.services.identity.metric_joins import UnitsDiffer

Joined = TypeVar("Joined")


class FoundMatch(NamedTuple):
    match: Match
    # The first stays.
    members: tuple[Candidate, ...]


@dataclass
class Findings:
    matches: list[FoundMatch] = field(default_factory=list)
    blocked: list[BlockedMatch] = field(default_factory=list)

    def add(
        self, kind: NameKind, proposal: Proposal, reasons: Iterable[str], results: int, benchmark: str | None = None
    ) -> None:
        kept, *others = proposal.members
        listed = [*others, kept]
        match = Match(
            id=digest(repr((kind.value, benchmark, kept.id, sorted(other.id for other in others))), 12),
            kind=kind,
            names=[member.name for member in listed],
            into=kept.name,
            confidence=proposal.confidence,
            reasons=list(dict.fromkeys(reasons)),
            results=results,
            slugs=[] if benchmark else [member.id for member in listed],
            benchmark=benchmark,
        )
        self.matches.append(FoundMatch(match, proposal.members))

    def mergeable(
        self,
        kind: NameKind,
        proposal: Proposal,
        load: Callable[[str], Joined],
        join: Callable[[Joined, Joined], Joined],
        benchmark: str | None = None,
    ) -> Sequence[Proposal]:
        """The parts of a proposal that `join` accepts. What only units keep out is noted as blocked."""
        parts: list[tuple[list[Candidate], Joined]] = []
        for member in proposal.members:
            blocked = []
            for index, (members, joined) in enumerate(parts):
                try:
                    parts[index] = [*members, member], join(load(member.id), joined)
                    break
                except UnitsDiffer as error:
                    names = [member.name, members[0].name]
                    why = {"reason": error.reason, "commands": error.commands}
                    blocked.append(BlockedMatch(kind=kind, names=names, benchmark=benchmark, **why))
                except Conflict:
                    continue
            else:
                parts.append(([member], load(member.id)))
                self.blocked += blocked[:1]
        return [Proposal(proposal.confidence, tuple(members)) for members, _ in parts if len(members) > 1]
