"""The addresses behind a table's controls. Each is the present address with one thing changed."""

from collections.abc import Mapping
from dataclasses import dataclass

from app.domain.names import natural, spell
from app.schemas.suites.table import Table, TableColumn, TableRow
from app.services.suites.table_choices import ChosenColumn
from app.web.links import Place


@dataclass(frozen=True, slots=True)
class TableLinks:
    here: Place
    table: Table
    # Whether the rows are turned round now.
    reverse: bool
    chosen: Mapping[str, ChosenColumn]

    def sort(self, key: str) -> str:
        """A second click on the same heading turns the order round."""
        return self.here(sort=key, reverse=(key == self.table.sorted_by and not self.reverse) or None)

    def order(self, key: str, sign: int) -> str | None:
        """The value of `aria-sort`. `sign` is 1 where the first row has the highest value."""
        if key != self.table.sorted_by:
            return None
        return "descending" if (sign > 0) != self.reverse else "ascending"

    def with_group(self, column: TableColumn, id: str) -> str:
        return self.here(
            group=[*(one for one in self.here.values("group") if one not in (column.group_id, id)), id],
            **self._sort_off(column),
        )

    def beside(self, column: TableColumn, id: str) -> str:
        """Keeps the column's group, and adds another of its board next to it."""
        return self.here(group=list(dict.fromkeys([*self.here.values("group"), column.group_id, id])))

    def without_group(self, column: TableColumn) -> str:
        return self.here(
            group=[one for one in self.here.values("group") if one != column.group_id], **self._sort_off(column)
        )

    def without_column(self, text: str) -> str:
        """Its chosen groups and the order by it go too."""
        rest = {slug for other, column in self.chosen.items() if other != text for slug in column.slugs}
        own = [column for column in self.table.columns if column.benchmark in self.chosen[text].slugs]
        gone = {column.group_id for column in own if column.benchmark not in rest}
        return self.here(
            column=[other for other in self.chosen if other != text],
            group=[id for id in self.here.values("group") if id not in gone],
            **({"sort": None, "reverse": None} if any(column.key == self.table.sorted_by for column in own) else {}),
        )

    def as_baseline(self, row: TableRow) -> str:
        if row.is_baseline:
            return self.here(baseline=None, baseline_where=None)
        keys = {
            key: None for other in self.table.rows if other.method_slug == row.method_slug for key in other.settings
        }
        telling = [f"{key}:{spell(row.settings.get(key))}" for key in keys] if row.label != row.method else []
        return self.here(baseline=row.method_slug, baseline_where=telling)

    def filters(self) -> dict[str, list[str]]:
        """The values of each setting that tells one method's rows apart, or that another group of a column has."""
        settings = [row.settings for row in self.table.rows if row.label != row.method]
        for column in self.table.columns:
            settings += [held for other in column.other_groups for held in (column.conditions, other.conditions)]
        values: dict[str, set[str]] = {}
        for key, value in (item for held in settings for item in held.items()):
            values.setdefault(key, set()).add(spell(value))
        return {key: sorted(seen, key=natural) for key, seen in values.items() if len(seen) > 1 and ":" not in key}

    def _sort_off(self, column: TableColumn) -> dict[str, None]:
        """The key of a board's second column holds its group, and does not outlast a change of groups."""
        return {"sort": None} if self.here.value("sort").startswith(f"{column.benchmark}:{column.metric}@") else {}
