"""The `workarena-pp` command. Each subcommand is the function `command` of the module of its name."""

import importlib
import os
import sys

import typer

from workarena_pp.errors import InfrastructureError

COMMANDS = ("demo", "list", "run", "report", "export", "replay", "audit", "play", "doctor")
DEBUG_SETTING = "WORKARENA_PP_DEBUG"


def build() -> typer.Typer:
    app = typer.Typer(
        help="Enterprise-web tasks for web agents.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    app.callback()(lambda: None)
    for name in COMMANDS:
        app.command(name)(importlib.import_module(f"{__name__}.{name}").command)
    return app


def main() -> None:
    """Commands raise ValueError for what the user got wrong."""
    try:
        build()(prog_name="workarena-pp")
    except (ValueError, OSError, InfrastructureError) as error:
        if os.environ.get(DEBUG_SETTING):
            raise
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, ValueError) else 1)
