"""A second interpreter of runbooks. It goes by what an agent is shown, and calls none of the engine."""
