"""Which of its rows' settings a group says once in its heading, and which each row says."""

from app.domain.boards.row_labels import RowLabel, label_rows, shared_keys, shown_settings
from app.domain.settings import Rules
from app.schemas.boards.board import BoardGroup


def describe_rows(rules: Rules, group: BoardGroup) -> tuple[dict[str, str], list[RowLabel]]:
    """The settings that a group's results share besides its conditions, and the label of each row in view.

    What the rows in view share may not hold for the rest of their group, and then stays on each row.
    """
    rows = group.results
    shared = shared_keys(rules, rows) - set(map(rules.key, group.conditions))
    mixed = set(map(rules.key, group.mixed))
    whole_group = len(rows) == group.size
    of_all = {key for key in shared if whole_group or (rules.role(key)[0].splits and key not in mixed)}
    labels, of_these = label_rows(rules, rows), shown_settings(rules, rows[0], shared - of_all)
    for label in labels:
        label.settings |= of_these
    return shown_settings(rules, rows[0], of_all), labels
