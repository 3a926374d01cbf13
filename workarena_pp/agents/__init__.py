"""The agents that `workarena-pp run` can run."""
