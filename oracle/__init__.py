"""The oracle, which solves any task through the same interface as an agent."""

from workarena_pp.oracle.agent import Oracle

__all__ = ["Oracle"]
