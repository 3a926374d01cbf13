"""Playwright's sync API, from any thread, over the async objects that live on the driver's loop."""

import asyncio
import functools
import inspect
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

import playwright.sync_api

from workarena_pp.env.driver import driver
from workarena_pp.env.upstream import ASYNC_MODULES

Overrides = Mapping[str, Callable[..., Awaitable[Any]]]
"""Replacements for Playwright methods by name, such as "Locator.click". Each takes the object first."""

_TAKE_HANDLERS = frozenset(
    {
        "add_locator_handler",
        "expose_binding",
        "expose_function",
        "on",
        "once",
        "remove_listener",
        "route",
        "unroute",
    }
)
_ONCE_CLOSED: dict[str, Callable[..., object]] = {"is_closed": lambda: True, "close": lambda **_: None}


class Loan(dict[str, Callable[..., Awaitable[Any]]]):
    """The overrides of objects that are lent for one episode, and what has been done with those objects."""

    def __init__(self, overrides: Overrides) -> None:
        super().__init__(overrides)
        self.used: set[str] = set()
        """The methods and attributes that were used, by names such as "Page.goto"."""
        self.is_over = False
        """Once true, the objects act as if closed, since their context serves another episode."""


def blocking(value: Any, overrides: Overrides) -> Any:
    """Wrap every Playwright object in `value`. Whatever is reached through them has the same overrides."""
    if type(value) is list:
        return [blocking(item, overrides) for item in value]
    if type(value) is dict:
        return {key: blocking(item, overrides) for key, item in value.items()}
    if type(value).__module__ in ASYNC_MODULES:
        # Kept on the object, so that one page is always the same wrapper and the two are freed together.
        if "_blocking" not in vars(value) or _is_over(value._blocking._overrides):
            value._blocking = Blocking(value, overrides)
        return value._blocking
    return value


def lend(value: Any, loan: Loan) -> Any:
    """Wraps `value` as `blocking` does, but replaces any wrapper that it already has."""
    vars(value).pop("_blocking", None)
    return blocking(value, loan)


def _is_over(overrides: Overrides) -> bool:
    return isinstance(overrides, Loan) and overrides.is_over


def unwrap(value: Any) -> Any:
    """The async Playwright objects behind `value`."""
    if type(value) in (list, tuple):
        return type(value)(unwrap(item) for item in value)
    if type(value) is dict:
        return {key: unwrap(item) for key, item in value.items()}
    return value._target if type(value) is Blocking else value


class Blocking:
    """Makes an async Playwright object act as one of the sync API, even to `isinstance`."""

    def __init__(self, target: Any, overrides: Overrides) -> None:
        self._target = target
        self._overrides = overrides

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return getattr(playwright.sync_api, type(self._target).__name__, Blocking)

    def __repr__(self) -> str:
        return repr(self._target)

    def __dir__(self) -> list[str]:
        return dir(self._target)

    def __enter__(self) -> Any:
        return self._call("__aenter__")

    def __exit__(self, *exception: object) -> None:
        self._call("__aexit__", *exception)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        value = getattr(self._target, name)
        if isinstance(self._overrides, Loan):
            self._overrides.used.add(f"{type(self._target).__name__}.{name}")
            if self._overrides.is_over and name in _ONCE_CLOSED:
                return _ONCE_CLOSED[name]
            if not isinstance(value, str | None):
                self._check_loan()
        if inspect.ismethod(value):
            return functools.partial(self._call, name)
        if inspect.iscoroutine(value):  # The `value` of an `expect_…` block.
            value = driver().run(value, may_wait_forever=True)
        return blocking(value, self._overrides)

    def _check_loan(self) -> None:
        if _is_over(self._overrides):
            raise playwright.sync_api.Error(
                f"This {type(self._target).__name__} was closed with its episode."
            )

    def _call(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        self._check_loan()
        method = getattr(self._target, name)
        if override := self._overrides.get(f"{type(self._target).__name__}.{name}"):
            method = functools.partial(override, self._target)
        args = tuple(self._argument(name, value) for value in args)
        kwargs = {key: self._argument(name, value) for key, value in kwargs.items()}

        async def call() -> Any:
            result = method(*args, **kwargs)
            return await result if inspect.isawaitable(result) else result

        waits = name.startswith(("wait_for", "pause", "__aexit__"))
        return blocking(driver().run(call(), may_wait_forever=waits), self._overrides)

    def _argument(self, method: str, value: Any) -> Any:
        if not callable(value) or isinstance(value, type):
            return unwrap(value)
        if method not in _TAKE_HANDLERS:
            return lambda subject: value(blocking(subject, self._overrides))
        # Remembered, because removing a handler takes the very function that was added.
        handlers = vars(self).setdefault("_handlers", {})
        if value not in handlers:
            handlers[value] = self._off_the_loop(value)
        return handlers[value]

    def _off_the_loop(self, handler: Callable[..., Any]) -> Callable[..., Awaitable[Any]]:
        """A handler may call the browser in turn, so it must not hold up the loop that serves that call."""

        @functools.wraps(handler)
        async def run(*args: Any) -> Any:
            arguments = blocking(list(args), self._overrides)
            return await asyncio.get_running_loop().run_in_executor(driver().handlers, handler, *arguments)

        return run
