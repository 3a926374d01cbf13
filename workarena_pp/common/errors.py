"""Errors that callers are expected to catch."""


class InfrastructureError(RuntimeError):
    """The browser, the portal or the machine failed, so the episode says nothing about the agent.

    Count it apart from successes and failures. The next `reset` starts afresh.
    """


class Unrecoverable(RuntimeError):
    """The oracle was asked to act where no action can still win. The message says why."""
