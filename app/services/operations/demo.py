"""The demo data: published results, in our native format."""

from importlib.resources import files

from app.domain.access import Actor, TokenRole
from app.schemas.imports.options import ImportOptions
from app.schemas.suites.suites import SuiteIn
from app.services.imports.importing import Upload, import_file
from app.services.registry import Registry
from app.services.suites.suites import create_suite
from app.storage.suites import suites as suite_store

DEMO = Actor("demo", TokenRole.CURATOR)

_SUITE_SLUG = "healthbench-variants"
_SUITE = SuiteIn(
    slug=_SUITE_SLUG,
    title="HealthBench and its variants",
    description="Length-adjusted scores on the four HealthBench sets. The average is this suite's own.",
    column=[f"healthbench{variant}:Adjusted score" for variant in ("", "-hard", "-consensus", "-professional")],
)


def load_demo(registry: Registry) -> None:
    """Importing a file again changes nothing, so this may run at every start."""
    with registry.writing(DEMO) as write:
        for path in sorted(files("app").joinpath("demo").iterdir(), key=lambda path: path.name):
            if path.name.endswith(".jsonl"):
                with path.open("rb") as file:
                    import_file(write, Upload(path.name, file, local=True), ImportOptions())
        # Not again, since a curator may have changed it.
        if not suite_store.get(write.connection, _SUITE_SLUG):
            create_suite(write, _SUITE)
