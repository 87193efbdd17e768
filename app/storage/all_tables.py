"""Every table, for the code that needs them all: migrations and dumps."""

from importlib import import_module
from pkgutil import iter_modules

from app import storage
from app.storage.columns import metadata

__all__ = ["metadata"]

for _module in iter_modules(storage.__path__):
    if _module.name.endswith("tables"):
        import_module(f"{storage.__name__}.{_module.name}")
