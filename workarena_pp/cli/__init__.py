"""The `workarena-pp` command. Each subcommand is the function `command` of the module of its name."""

import importlib

import typer

COMMANDS = ("audit",)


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
    build()()
