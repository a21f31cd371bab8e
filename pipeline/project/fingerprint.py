"""What a stage's code means, as a hash that comments, docstrings and formatting leave alone.

It covers the syntax trees of the project's modules that the stage imports, and the files that they
read. It is the same on any Python and with any libraries, so `dvc pull` leaves nothing to run.
"""

import ast
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from importlib.util import resolve_name
from pathlib import Path
from typing import NamedTuple

from .params import read_yaml

_FAMILIES = "pipeline.generators.families"  # a list of all; a model imports its own settings
# These decide no result: the paths, which DVC tracks itself, `compute`, errors and progress.
_UNTRACKED = (
    *("pipeline.project.layout", "pipeline.engine.compute"),
    *("pipeline.errors", "pipeline.engine.progress"),
)
_UNSTABLE_FIELDS = ("ctx", "kind", "type_comment")


class _Module(NamedTuple):
    meaning: str
    imports: frozenset[str]
    reads_files: bool


def code_fingerprint(stage: str, model: str | None = None) -> str:
    """With the module of a generator's `model`, no other family counts."""
    return _digest(code_of(stage, model))


def package_fingerprint(stage: str, folder: str) -> str:
    """Of the part of a stage's code that lies in one folder."""
    return _digest({file: own for file, own in code_of(stage).items() if file.startswith(folder)})


def _digest(meanings: dict[str, str]) -> str:
    lines = (f"{file}:{meaning}\n" for file, meaning in sorted(meanings.items()))
    return sha256("".join(lines).encode()).hexdigest()[:16]


def code_of(stage: str, model: str | None = None) -> dict[str, str]:
    """The meaning of each file."""
    meanings, seen = {}, {*_UNTRACKED, *([_FAMILIES] if model else [])}
    pending = {f"stages.{stage}", *([model] if model else [])}
    while pending:
        seen.add(name := pending.pop())
        if not (file := _file_of(name)):
            continue
        module = _read(file.read_bytes(), ".".join(file.parent.parts))
        meanings[file.as_posix()] = module.meaning
        if module.reads_files:
            meanings |= {path.as_posix(): _content(path) for path in _resources(file.parent)}
        pending |= (module.imports | {name.rpartition(".")[0]}) - seen
    return meanings


def _file_of(module: str) -> Path | None:
    """None for a library, and for a name inside a module."""
    path = Path(*module.split("."))
    options = (path / "__init__.py", Path(f"{path}.py"))
    return next(filter(Path.is_file, options), None) if module else None


@cache
def _read(source: bytes, package: str) -> _Module:
    imports: set[str] = set()
    names: set[str] = set()

    def spelt(node: object) -> str:
        """As `ast.dump`, less what differs between versions of Python."""
        if isinstance(node, list):
            return f"[{','.join(spelt(each) for each in node if not _is_inert(each))}]"
        if not isinstance(node, ast.AST):
            return ascii(node)
        if isinstance(node, ast.Import):
            imports.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            imports.update([module, *(f"{module}.{alias.name}" for alias in node.names)])
        elif isinstance(node, ast.Name):
            names.add(node.id)
        elif isinstance(node, ast.JoinedStr):  # some versions add empty parts
            return f"f{spelt([part for part in node.values if getattr(part, 'value', None) != ''])}"
        fields = ((k, v) for k, v in ast.iter_fields(node) if k not in _UNSTABLE_FIELDS)
        parts = (f"{key}={spelt(value)}" for key, value in fields if value not in (None, []))
        return f"{type(node).__name__}({','.join(parts)})"

    meaning = sha256(spelt(ast.parse(source).body).encode()).hexdigest()
    return _Module(meaning, frozenset(imports), bool(names & {"__file__", "__package__"}))


def _is_inert(node: object) -> bool:
    """A docstring, or what only a type checker runs."""
    match node:
        case ast.Expr(value=ast.Constant()) | ast.If(test=ast.Name(id="TYPE_CHECKING"), orelse=[]):
            return True
    return False


def _resources(package: Path) -> Iterator[Path]:
    """What a module that knows its own place may read: all but the code and other packages."""
    for path in package.glob("[!._]*"):
        if path.is_dir() and not (path / "__init__.py").exists():
            yield from _resources(path)
        elif path.is_file() and path.suffix != ".py" and not path.name.endswith("~"):
            yield path


def _content(resource: Path) -> str:
    is_yaml = resource.suffix == ".yaml"
    content = ascii(read_yaml(resource)) if is_yaml else resource.read_text("utf-8")
    return sha256(content.encode()).hexdigest()
