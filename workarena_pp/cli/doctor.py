import contextlib
from collections.abc import Callable

import typer

TRIAL = "L1-open-module"


def command() -> None:
    """Check that episodes can run on this machine, and say what to do if not."""
    checks: dict[str, Callable[[], str]] = {
        "Packages": _packages,
        "Upstream": _upstream,
        "Suite": _suite,
        "SQLite": _sqlite,
        "Browser": _browser,
        "Episode": _episode,
    }
    for name, check in checks.items():
        try:
            typer.echo(f"ok      {name:9} {check()}")
        except Exception as error:
            typer.echo(f"FAILED  {name:9} {error}")
            raise typer.Exit(1) from error


def _packages() -> str:
    from workarena_pp.runs.manifest import package_versions

    return ", ".join(f"{name} {version}" for name, version in package_versions().items())


def _upstream() -> str:
    from workarena_pp.env.upstream import ASSUMPTIONS, broken_assumptions

    if message := broken_assumptions():
        raise RuntimeError(message)
    return f"all {len(ASSUMPTIONS)} assumptions about BrowserGym's and Playwright's private code hold"


def _suite() -> str:
    from workarena_pp import SUITE_VERSION, list_tasks
    from workarena_pp.common.version import suite_checksum

    return f"version {SUITE_VERSION}, checksum {suite_checksum()}, {len(list_tasks())} tasks"


def _sqlite() -> str:
    import sqlite3

    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        try:
            database.execute("CREATE VIRTUAL TABLE trial USING fts5(text)")
        except sqlite3.OperationalError:
            raise RuntimeError("Knowledge search needs FTS5. Use a Python whose SQLite has it.") from None
    return f"{sqlite3.sqlite_version} with FTS5"


def _browser() -> str:
    from workarena_pp.env.discovery import find_browser

    found = find_browser()
    return f"{found.path} ({found.source})"


def _episode() -> str:
    from workarena_pp.runs.jobs import Job
    from workarena_pp.runs.local import Worker
    from workarena_pp.runs.planning import plan
    from workarena_pp.traces.format import AgentSettings, RunSettings

    settings = RunSettings(agent=AgentSettings(name="oracle"))
    with contextlib.closing(Worker()) as worker:
        version = worker.probe(settings).browser
        result = worker.run(Job(plan([TRIAL])[0], settings)).result
    if result.status != "success":
        raise RuntimeError(f"The oracle did not solve {TRIAL} in Chromium {version}. {result.error}")
    return f"the oracle solved {TRIAL} in Chromium {version}, in {result.seconds:.1f} s"
