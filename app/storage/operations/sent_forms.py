"""The forms that have been acted on, and what came of each."""

from dataclasses import asdict, dataclass

from app.storage.database import Connection
from app.storage.operations.browser_tables import sent_forms


@dataclass(frozen=True, slots=True)
class SentForm:
    key: str
    actor: str
    at: str
    # The page to show next, and the confirmation to show on it.
    address: str
    message: str
    repeated: bool = False


def add(connection: Connection, form: SentForm) -> None:
    connection.execute(sent_forms.insert().values(asdict(form)))


def get(connection: Connection, key: str) -> SentForm | None:
    row = connection.execute(sent_forms.select().where(sent_forms.c.key == key)).first()
    return SentForm(*row) if row else None


def mark_repeated(connection: Connection, key: str) -> None:
    connection.execute(sent_forms.update().where(sent_forms.c.key == key).values(repeated=True))


def delete_before(connection: Connection, moment: str) -> None:
    connection.execute(sent_forms.delete().where(sent_forms.c.at < moment))
