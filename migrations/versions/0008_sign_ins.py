"""Sign-ins, and more terms to search by."""

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    pass
