"""YAML without its surprises: `no` and `010` are text, `1e-3` is a number, keys are unique."""

import re
from pathlib import Path
from typing import Any, ClassVar

import yaml

from benchbench import limits
from benchbench.errors import InputError, at

_SCALARS = {
    "null": r"null|Null|NULL|~|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(0|[1-9][0-9_]{0,30})",
    "float": r"[-+]?([0-9]+\.[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|[-+]?[0-9]+[eE][-+]?[0-9]+",
}


class _Loader(yaml.SafeLoader):
    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        None: [
            (f"tag:yaml.org,2002:{tag}", re.compile(f"({pattern})$"))
            for tag, pattern in _SCALARS.items()
        ]
    }
    depth = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        event = self.peek_event()  # type: ignore[no-untyped-call]
        with at(f"line {event.start_mark.line + 1}"):
            if isinstance(event, yaml.AliasEvent):
                raise InputError(f"the alias *{event.anchor} is not supported; write the value out")
            if tag := getattr(event, "tag", None):
                raise InputError(f"the tag {tag!r} is not supported; remove it")
            limits.CONFIG_DEPTH.check(self.depth)
        self.depth += 1
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            with at(f"line {key.start_mark.line + 1}"):
                if not isinstance(key, yaml.ScalarNode):
                    raise InputError("a key is a list or a mapping; make it a word")
                if key.value in seen:
                    raise InputError(f"the key {key.value!r} is repeated; keep one")
            seen.add(key.value)
        return super().construct_mapping(node, deep)


def parse_yaml(text: str) -> Any:
    """Parse one YAML document, or raise `InputError` with the line."""
    try:
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(
            f"line {line}: {error.problem}; check the brackets and quotes, and indent with spaces"
        ) from None
    except yaml.YAMLError as error:
        raise InputError(f"{str(error).splitlines()[0]}; save it as plain text") from None


def read_yaml(path: Path) -> Any:
    """Parse a YAML file."""
    try:
        limits.CONFIG_BYTES.check(path.stat().st_size)
        return parse_yaml(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"{error.strerror}; check the path") from None
    except UnicodeDecodeError as error:
        raise InputError(f"byte {error.start} is not UTF-8; save the file as UTF-8") from None
