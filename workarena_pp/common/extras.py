"""The error for an optional dependency that is not installed."""

import contextlib
from collections.abc import Iterator


class MissingExtra(ModuleNotFoundError, ValueError):
    """An import error to a program, and a mistake of the user's to the command line."""


@contextlib.contextmanager
def needs_extra(extra: str, *, feature: str, installer: str = "pip") -> Iterator[None]:
    """Says how to install the extra if an import in the block fails."""
    try:
        yield
    except ImportError as error:
        advice = f"In a clone, run: {installer} install '.[{extra}]'"
        raise MissingExtra(
            f"{feature} needs the {extra} extra ({error}). {advice}", name=error.name
        ) from error
