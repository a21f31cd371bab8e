"""The project's import graph, read from the source."""

import ast
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).parents[1]


@cache
def imported_modules(file):
    """Every name that a file imports, inside functions too, made absolute."""
    package = ".".join(file.parent.parts)
    names = set()
    for node in ast.walk(ast.parse((ROOT / file).read_bytes())):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names |= {module, *(f"{module}.{alias.name}" for alias in node.names)}
    return names


def imported_files(file):
    paths = (Path(*name.split(".")) for name in imported_modules(file))
    options = (option for p in paths for option in (p.with_suffix(".py"), p / "__init__.py"))
    return {path for path in options if (ROOT / path).is_file() and has_code(path)}


def has_code(file):
    """False for an `__init__.py` that is only a docstring."""
    return file.name != "__init__.py" or len(ast.parse((ROOT / file).read_bytes()).body) > 1


def reachable_files(file):
    found, pending = set(), {file}
    while pending:
        found |= pending
        pending = {other for each in pending for other in imported_files(each)} - found
    return found
