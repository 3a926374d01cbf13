"""The `workarena-pp` command. Each subcommand is the function `command` of the module of its name."""

import codecs
import importlib
import io
import os
import sys
from collections import Counter
from typing import Any

import typer
from typer.core import TyperCommand, TyperOption

from workarena_pp.common.errors import InfrastructureError

COMMANDS = (
    "demo",
    "list",
    "show",
    "run",
    "report",
    "export",
    "replay",
    "audit",
    "play",
    "mcp",
    "serve",
    "doctor",
)
DEBUG_SETTING = "WORKARENA_PP_DEBUG"
PLAINER = str.maketrans({"–": "-", "×": "x", "…": "...", "−": "-", "†": "+"})


class Command(TyperCommand):
    """Refuses a second value for an option that takes one, where Typer would drop the first."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        *_, given = self.make_parser(ctx).parse_args(args.copy())
        for option, times in Counter(given).items():
            if times > 1 and isinstance(option, TyperOption) and not (option.multiple or option.is_flag):
                raise ValueError(f"{option.opts[0]} takes one value, but is given {times} times.")
        return super().parse_args(ctx, args)


def build() -> typer.Typer:
    app = typer.Typer(
        help="Enterprise-web tasks for web agents.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    app.callback()(lambda: None)
    for name in COMMANDS:
        app.command(name, cls=Command)(importlib.import_module(f"{__name__}.{name}").command)
    return app


def main() -> None:
    """Commands raise ValueError for what the user got wrong."""
    codecs.register_error("workarena_pp.plainer", _plainer)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="workarena_pp.plainer")
    try:
        build()(prog_name="workarena-pp")
    except (ValueError, OSError, InfrastructureError) as error:
        if os.environ.get(DEBUG_SETTING):
            raise
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, ValueError) else 1)


def _plainer(error: Any) -> tuple[bytes, int]:
    """What to print for characters that the terminal's encoding lacks."""
    lacking = error.object[error.start : error.end]
    return lacking.translate(PLAINER).encode("ascii", "backslashreplace"), error.end
