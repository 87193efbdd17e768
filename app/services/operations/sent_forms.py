"""Acting on a form once, however often a browser sends it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from app.domain.dates import timestamp
from app.services.registry import Read, Write
from app.storage.operations import sent_forms as store
from app.storage.operations.sent_forms import SentForm

_REMEMBERED = timedelta(days=30)


@dataclass(frozen=True, slots=True)
class Done:
    """What came of an action: the page to show next, from the root of the registry, and a sentence to confirm it."""

    address: str
    message: str


def act_once(write: Write, key: str, action: Callable[[Write], Done]) -> SentForm:
    """Runs the action unless this form has been acted on. Its record commits with the action, so workers agree."""
    if earlier := store.get(write.connection, key):
        store.mark_repeated(write.connection, key)
        return earlier
    done = action(write)
    store.delete_before(write.connection, timestamp(datetime.now(UTC) - _REMEMBERED))
    store.add(write.connection, sent := SentForm(key, write.actor.name, write.now, done.address, done.message))
    return sent


def confirmation(read: Read, key: str, actor: str) -> str | None:
    sent = store.get(read.connection, key)
    if sent is None or sent.actor != actor:
        return None
    return f"{sent.message} The form was sent more than once, and acted on once." if sent.repeated else sent.message
