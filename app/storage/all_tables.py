"""Every table, for the code that needs them all: migrations and dumps."""

from importlib import import_module
from pkgutil import walk_packages

from app import storage
from app.storage.columns import metadata

__all__ = ["metadata"]

for _module in walk_packages(storage.__path__, f"{storage.__name__}."):
    if _module.name.endswith("tables"):
        import_module(_module.name)
