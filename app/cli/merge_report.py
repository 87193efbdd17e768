"""A merge as the terminal shows it."""

from app.cli.terminal import say
from app.domain.phrases import counted
from app.schemas.identity.merges import MergedName, MergeRecord


def print_merge(merge: MergeRecord) -> None:
    """Prints what a merge, or its undoing, did or would do."""
    for name in merge.names:
        say(f"  {_line(name, undone=bool(merge.undone_at))}")
    names = counted(merge.merged, "name")
    if merge.undone_at:
        done = "Would undo" if merge.dry_run else "Undid"
        say(f"{done} {merge.id}: {names} apart again, with {counted(merge.restored or 0, 'change')} to results.")
    elif not merge.merged:
        say("Nothing to merge.")
    elif merge.dry_run:
        say(f"Would merge {names}. Nothing was stored.")
    else:
        say(f"Merged {names}. To take it back: likewise undo {merge.id}")


def _line(name: MergedName, *, undone: bool) -> str:
    line = f"{name.kind} '{name.name}' {'out of' if undone else 'into'} '{name.into}'"
    line += f" on {name.benchmark}" if name.benchmark else ""
    if undone or name.results is None:
        return line
    return ", converting ".join([f"{line}: {counted(name.results, 'result')}", *name.conversions])
