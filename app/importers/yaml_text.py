"""Reading YAML as plain data, without the liberties that would lose some of it or exhaust memory."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any, ClassVar

import yaml

from app.domain.errors import Invalid
from app.schemas.limits import in_force
from app.schemas.parsing import check_memory, too_deep

# About what one value costs in memory, apart from its text. PyYAML keeps a node and two positions for each.
_NODE_BYTES = 768
_TAG = "tag:yaml.org,2002:"


class _TextLoader(yaml.CSafeLoader):
    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = Counter(key.value for key, _ in node.value if isinstance(key, yaml.ScalarNode))
        if repeated := [key for key, count in keys.items() if count > 1]:
            raise ValueError(
                f"the key {repeated[0]!r} is given twice in the mapping at line {node.start_mark.line + 1}"
            )
        return super().construct_mapping(node, deep)


class _TypedLoader(_TextLoader):
    """Only what JSON has. PyYAML's own rules would read `no` as false, `010` as 8 and `1:30` as 90."""


def _resolve(loader: type[_TextLoader], **patterns: str) -> None:
    for tag, pattern in patterns.items():
        loader.add_implicit_resolver(_TAG + tag, re.compile(f"(?:{pattern})$"), None)


_resolve(_TextLoader, null="~|null|Null|NULL|", merge="<<")
_resolve(
    _TypedLoader,
    bool="true|True|TRUE|false|False|FALSE",
    int="[-+]?(?:0|[1-9][0-9]*)",
    float=r"[-+]?(?:[0-9]+\.[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|[-+]?[0-9]e[-+][0-9]+|[-+]?\.inf|\.nan",
)


def parse_yaml(text: str, *, typed: bool = True) -> Any:
    """The value of a YAML text. Dates stay text, and so do numbers and flags unless `typed`."""
    try:
        _check_expansion(text)
        return yaml.load(text, _TypedLoader if typed else _TextLoader)
    except yaml.MarkedYAMLError as error:
        line = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        cause = f"{', '.join(filter(None, (error.context, error.problem)))}{line}"
    except (yaml.YAMLError, ValueError, LookupError, AttributeError) as error:
        # The last three come from a value that does not fit its explicit tag, as in `!!bool 3`.
        cause = " ".join(str(error).split())
    raise Invalid.at(message=f"Not valid YAML: {cause}", code="invalid_yaml")


@dataclass(slots=True)
class _Extent:
    anchor: str | None = None
    size: int = _NODE_BYTES
    depth: int = 0


def _check_expansion(text: str) -> None:
    """Measures the document with every alias written out, before any of it is built."""
    deepest = in_force.get().max_nesting
    anchored: dict[str | None, _Extent] = {}
    inside = [_Extent()]
    for event in yaml.parse(text, _TextLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            inside.append(_Extent(event.anchor, depth=1))
            # An alias to a collection that is still open would nest without end.
            anchored[event.anchor] = _Extent(depth=deepest)
            if len(inside) - 1 > deepest:
                raise too_deep()
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            done = inside.pop()
            anchored[done.anchor] = done
        elif isinstance(event, yaml.ScalarEvent):
            done = anchored[event.anchor] = _Extent(size=_NODE_BYTES + len(event.value))
        elif isinstance(event, yaml.AliasEvent):
            done = anchored.get(event.anchor, _Extent())
        else:
            continue
        if len(inside) - 1 + done.depth > deepest:
            raise too_deep()
        inside[-1].size += done.size
        inside[-1].depth = max(inside[-1].depth, done.depth + 1)
        check_memory(inside[-1].size)
