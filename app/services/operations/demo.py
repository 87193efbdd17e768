"""The demo data: published results, in our native format."""

from importlib.resources import files

from app.domain.access import Actor, TokenRole
from app.schemas.imports.options import ImportOptions
from app.services.imports.importing import Upload, import_file
from app.services.registry import Registry

DEMO = Actor("demo", TokenRole.CURATOR)


def load_demo(registry: Registry) -> None:
    """Importing a file again changes nothing, so this may run at every start."""
    with registry.writing(DEMO) as write:
        for path in sorted(files("app").joinpath("demo").iterdir(), key=lambda path: path.name):
            if path.name.endswith(".jsonl"):
                with path.open("rb") as file:
                    import_file(write, Upload(path.name, file, local=True), ImportOptions())
