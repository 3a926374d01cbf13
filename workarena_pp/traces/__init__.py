"""Run folders and traces: their format, and reading and writing them."""
