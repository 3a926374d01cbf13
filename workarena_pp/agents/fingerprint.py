"""What identifies the code of a `module:Class` agent."""

import ast
import contextlib
import hashlib
import importlib.util
import site
import sys
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path


def fingerprint(module: str, also: Iterable[str] = ()) -> dict[str, str]:
    """A hash of `module` and of each local module that it or those in `also` import, even inside a function.

    Local are the modules of its own package, and all that are not installed in site-packages.
    """
    hashes: dict[str, str] = {}
    waiting, seen = [module, *also], set()
    while waiting:
        name = waiting.pop()
        if not name or name in seen:
            continue
        seen.add(name)
        waiting.append(name.rpartition(".")[0])
        if file := _local_file(name, own=module.partition(".")[0]):
            source = file.read_bytes().replace(b"\r\n", b"\n")
            hashes[name] = hashlib.sha256(source).hexdigest()[:16]
            waiting += _imports(source, name if file.stem == "__init__" else name.rpartition(".")[0])
    return dict(sorted(hashes.items()))


def _local_file(name: str, own: str) -> Path | None:
    """Finds the source file of a local module, without importing anything."""
    top, *rest = name.split(".")
    if top in sys.stdlib_module_names or top == "workarena_pp":
        return None
    try:
        spec = importlib.util.find_spec(top)
    except (ImportError, ValueError):
        return None
    if spec is None:
        return None
    stems = [Path(folder, *rest) for folder in spec.submodule_search_locations or ()]
    files = [file for stem in stems for file in (stem / "__init__.py", Path(f"{stem}.py"))]
    installed = [*site.getsitepackages(), site.getusersitepackages()]
    for file in files if rest else [Path(spec.origin or "")]:
        if file.is_file() and (top == own or not any(map(file.is_relative_to, installed))):
            return file
    return None


def _imports(source: bytes, package: str) -> Iterator[str]:
    with warnings.catch_warnings(), contextlib.suppress(SyntaxError, ValueError):
        warnings.simplefilter("ignore")
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                yield from (each.name for each in node.names)
            elif isinstance(node, ast.ImportFrom) and node.level <= len(package and package.split(".")):
                parent = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{parent}.{each.name}" for each in node.names)
