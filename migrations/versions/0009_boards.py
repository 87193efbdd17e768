"""What a large board is read by."""

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    pass
