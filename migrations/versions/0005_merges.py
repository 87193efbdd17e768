"""Merges that can be undone, and dismissed matches."""

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    pass
