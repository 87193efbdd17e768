"""The keys under which a name is stored for finding its matches. A migration must refill them when they change."""

from app.domain.identity.known_benchmarks import likely_dataset_key
from app.domain.identity.method_names import read_method
from app.domain.names import digest


def stored_keys(kind: str, name: str) -> set[str]:
    """A name shares one of these with each of its sure and likely matches. `kind` is `method` or `dataset`."""
    if kind == "dataset":
        return {digest(likely_dataset_key(name), 16)}
    method = read_method(name)
    return {digest(method.key, 16), digest(method.likely_key, 16)}
